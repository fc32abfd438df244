# .gitlab-ci.yml. Push the project's image to your registry. baseline.json is a stored "headlight bench" of
# scene.json, so this needs runners that are all alike.
render:
  image:
    name: $CI_REGISTRY_IMAGE/headlight
    entrypoint: [""]
  script:
    - headlight grid scene.json -o out/grid.png --reference golden --report out/report.html --report out/images.xml
    - headlight bench scene.json --timings out/timings.json
    - headlight compare baseline.json out/timings.json --report out/timings.xml
  artifacts:
    when: always
    expose_as: Render report
    paths: [out/report.html]
    reports:
      junit: out/*.xml
