# libsleet. Front ends link `sleet` or `sleet_static`, which show them only the public header.

file(GLOB sources CONFIGURE_DEPENDS core/*.c os/*.c store/*.c store/local/*.c generator/*.c api/*.c)
add_library(sleet_objects OBJECT ${sources})
target_include_directories(sleet_objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_link_libraries(sleet_objects PUBLIC Threads::Threads)

# A shared store adds its sources and libraries to sleet_objects, and defines SLEET_HAVE_<STORE>.
file(GLOB stores CONFIGURE_DEPENDS store/*/CMakeLists.txt)
foreach(store IN LISTS stores)
  get_filename_component(store ${store} DIRECTORY)
  add_subdirectory(${store})
endforeach()

add_library(sleet SHARED)
add_library(sleet_static STATIC)
foreach(library sleet sleet_static)
  target_link_libraries(${library} PRIVATE sleet_objects)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
set_target_properties(sleet PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(sleet_static PROPERTIES OUTPUT_NAME sleet)
