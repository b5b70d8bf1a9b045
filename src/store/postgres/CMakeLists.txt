# The PostgreSQL store. It sends each transaction as one pipeline, which libpq has had since 14.

sleet_feature(POSTGRES "the PostgreSQL store" libpq>=14)
if(NOT SLEET_HAVE_POSTGRES)
  return()
endif()

target_sources(sleet_objects PRIVATE address.c client.c connect.c exchange.c failure.c operations.c)
target_link_libraries(sleet_objects PUBLIC PkgConfig::POSTGRES)
target_compile_definitions(sleet_objects PUBLIC SLEET_HAVE_POSTGRES)

# One script sets up a database. The library runs it when needed, and an administrator may too.
set(setup "")
foreach(part tables leases counters survey)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sql/${part}.sql)
  file(READ sql/${part}.sql text)
  string(APPEND setup "${text}\n")
endforeach()
set(script ${PROJECT_BINARY_DIR}/share/sleet/postgresql-store.sql)
file(CONFIGURE OUTPUT ${script} @ONLY CONTENT
     "BEGIN ISOLATION LEVEL READ COMMITTED;\n\n@setup@COMMIT;\n")
install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/sleet COMPONENT cli)

sleet_embed(sleet_objects postgres_setup_sql ${script})
sleet_embed(sleet_objects postgres_settings_sql ${CMAKE_CURRENT_SOURCE_DIR}/sql/settings.sql)
