kyoho_add_test(cpu_tests
  SOURCES cpu_test.cpp host_threads_test.cpp step_loops_test.cpp
  LIBRARIES kyoho_core_harness OpenMP::OpenMP_CXX)
# libkyoho hides the host loop's vector code.
target_sources(cpu_tests PRIVATE ${PROJECT_SOURCE_DIR}/src/integrator/step_block.cpp
  "$<FILTER:$<TARGET_OBJECTS:kyoho_core>,INCLUDE,/lanes/steps_[a-z0-9]+\\.cpp>")
target_include_directories(cpu_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(cpu_tests PROPERTIES UNITY_BUILD ON)
