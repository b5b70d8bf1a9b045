# The package as BUILD/python/sleet, for the tests and benchmarks. Users install it with pip.

if(NOT (SLEET_TESTS OR SLEET_BENCH) OR CMAKE_CROSSCOMPILING)
  return()
endif()
sleet_feature(PYTHON "the Python package" python3>=3.11)
if(NOT SLEET_HAVE_PYTHON)
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/sleet)
file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(sleet_python MODULE ${sources})
target_link_libraries(sleet_python PRIVATE sleet_static PkgConfig::PYTHON)
target_compile_options(sleet_python PRIVATE -fno-plt)
target_link_options(sleet_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(sleet_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${package})

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS sleet/*.py sleet/*.pyi sleet/py.typed)
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()
