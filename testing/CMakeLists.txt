# Objects written in YAML. Tests of core/ link only this, and so never CAF.
oncue_library(oncue_test_objects testing oncue_core_validation)

# The fixture for testing one actor. It is a header, so GoogleTest is needed only by those who include it.
add_library(oncue_testing INTERFACE)
target_link_libraries(oncue_testing INTERFACE oncue_test_objects oncue_runtime)
oncue_export(oncue_testing)
