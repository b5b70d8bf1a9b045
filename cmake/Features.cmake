# Optional parts. Each is on when its libraries are found.

find_package(PkgConfig QUIET)

# sleet_feature(NAME "what it is" MODULE...) declares the option SLEET_WITH_<NAME>: AUTO, ON or OFF.
# When the part is to be built, SLEET_HAVE_<NAME> is true and PkgConfig::<NAME> is a target.
function(sleet_feature name purpose)
  set(SLEET_WITH_${name} AUTO CACHE STRING "Build ${purpose}: AUTO, ON or OFF")
  set(found FALSE)
  if(SLEET_WITH_${name} AND PKG_CONFIG_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${ARGN})
    if(${name}_FOUND)
      set(found TRUE)
    endif()
  endif()
  if(SLEET_WITH_${name} AND NOT SLEET_WITH_${name} STREQUAL "AUTO" AND NOT found)
    message(FATAL_ERROR "${purpose} needs pkg-config to find: ${ARGN}")
  endif()
  message(STATUS "Building ${purpose}: ${found}")
  set(SLEET_HAVE_${name} ${found} CACHE INTERNAL "")
endfunction()
