# sleet_embed(TARGET SYMBOL FILE) defines `const char SYMBOL[]` in TARGET as the text of FILE, so
# that store scripts stay in files of their own language. Editing FILE configures the build again.
function(sleet_embed target symbol file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  set(source ${PROJECT_BINARY_DIR}/embedded/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} CONTENT "const char @symbol@[] = \"@bytes@\";\n" @ONLY)
  target_sources(${target} PRIVATE ${source})
endfunction()
