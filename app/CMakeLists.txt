file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(oncue)
oncue_sources(oncue ${sources})
oncue_expose(oncue PRIVATE app)
oncue_precompiled(oncue)
target_link_libraries(oncue PRIVATE oncue_shadow oncue_simulation CLI11::CLI11 ${JEMALLOC})
oncue_embed(oncue deployment_files ${PROJECT_SOURCE_DIR}/config/deployment.yaml)

# The pages' scripts are bundled with the libraries that package-lock.json pins. That is done while configuring,
# because oncue_embed reads its files then.
set(pages ${CMAKE_CURRENT_SOURCE_DIR}/io/pages)
set(bundles ${CMAKE_CURRENT_BINARY_DIR}/pages)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS ${pages}/*.js ${pages}/*.jsx ${pages}/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
file(SHA256 ${pages}/package-lock.json locked)
if(NOT EXISTS ${bundles}/node_modules/.${locked})
  file(COPY ${pages}/package.json ${pages}/package-lock.json DESTINATION ${bundles})
  execute_process(COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
                  WORKING_DIRECTORY ${bundles} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${bundles}/node_modules/.${locked})
endif()
execute_process(COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${bundles}/node_modules node_modules/.bin/esbuild
                        ${pages}/dashboard.jsx ${pages}/report.jsx --outdir=. --bundle --minify --log-level=warning
                        --jsx=automatic --jsx-import-source=preact --target=es2022
                WORKING_DIRECTORY ${bundles} COMMAND_ERROR_IS_FATAL ANY)
oncue_embed(oncue page_files ${pages}/dashboard.html ${pages}/report.html ${pages}/style.css ${bundles}/dashboard.js
            ${bundles}/report.js ${CHART_JS})
set_source_files_properties(commands/help.cpp PROPERTIES COMPILE_DEFINITIONS ONCUE_VERSION="${PROJECT_VERSION}")
