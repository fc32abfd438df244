# .github/workflows/render.yml. Push the project's image to your registry, and name it below.
name: Render
on: pull_request
jobs:
  render:
    runs-on: ubuntu-latest
    container: ghcr.io/your-organisation/headlight
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with: { ref: "${{ github.base_ref }}", path: base }
      - name: Gate on the golden images
        run: >
          headlight grid scene.json -o out/grid.png --reference golden
          --report out/report.html --report "$GITHUB_STEP_SUMMARY"
      - name: Gate on timings, both measured on this runner
        run: |
          headlight bench base/scene.json --timings out/before.json
          headlight bench scene.json --timings out/after.json
          headlight compare out/before.json out/after.json --report "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: render, path: out }
