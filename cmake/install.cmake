# What `cmake --install` and the .deb hold.
include(GNUInstallDirs)

# install_generated(FOLDER NAME ARGUMENT...) installs what `headlight ARGUMENT...` prints.
function(install_generated folder name)
  set(file ${PROJECT_BINARY_DIR}/${name}.generated)
  add_custom_command(TARGET headlight POST_BUILD COMMAND headlight ${ARGN} > ${file} BYPRODUCTS ${file})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
endfunction()

install(TARGETS headlight)
install_generated(man/man1 headlight.1 generate man)
install_generated(bash-completion/completions headlight generate bash)
install_generated(zsh/vendor-completions _headlight generate zsh)
install_generated(fish/vendor_completions.d headlight.fish generate fish)
install_generated(headlight scene.schema.json schema)
install(DIRECTORY configs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/headlight/examples)
install(PROGRAMS scripts/slurm/render-array.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/headlight)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

function(packages_of group result)
  file(STRINGS scripts/packages.txt lines REGEX "^${group} ")
  string(REGEX MATCHALL "[^ ;]+" packages "${lines}")
  list(REMOVE_ITEM packages ${group})
  set(${result} ${packages} PARENT_SCOPE)
endfunction()

# Debian's slim images keep only the file named copyright, so the embedded code's notices go into it.
file(READ LICENSE copyright)
packages_of(embedded embedded_packages)
foreach(package IN LISTS embedded_packages)
  file(READ /usr/share/doc/${package}/copyright notice)
  string(APPEND copyright "\n==== headlight holds code or data of ${package} ====\n\n${notice}")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/copyright "${copyright}")
install(FILES ${PROJECT_BINARY_DIR}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

# dpkg-shlibdeps cannot see what is loaded at run time: the driver, assimp, libtiff and the text libraries.
packages_of(driver driver_packages)
string(REPLACE ".so." "" decoder_packages "${assimp_soname}, ${tiff_soname}")
list(JOIN driver_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${decoder_packages}, libfontconfig1, libraqm0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-wqy-microhei)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "The headlight authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Draws JSON scenes and meshes with OpenGL and no display, into images, labelled grids and timings.")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
include(CPack)
