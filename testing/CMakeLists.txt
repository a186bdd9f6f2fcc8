# The fixture for testing one actor. Only its header needs GoogleTest, so the library builds without that.
oncue_library(oncue_testing testing oncue_runtime)
oncue_precompiled(oncue_testing)
