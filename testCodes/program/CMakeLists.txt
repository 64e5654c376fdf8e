add_library(test_systems OBJECT plain_integration.cpp systems.cpp)
target_compile_options(test_systems PRIVATE -O2)
target_include_directories(test_systems PUBLIC ..)
target_link_libraries(test_systems PUBLIC kyoho_checkpoint_format Kyoho::kyoho_io Kyoho::kyoho)

kyoho_add_test(integrator_tests
  SOURCES checkpoint_test.cpp description_test.cpp encounters_test.cpp ensemble_test.cpp
    events_test.cpp fields_test.cpp integrator_test.cpp models_test.cpp
  LIBRARIES test_systems OpenMP::OpenMP_CXX)
kyoho_sanitize(asan integrator_tests "~[slow]")
set_tests_properties(asan_integrator_tests PROPERTIES COST 100)  # the longest starts first

kyoho_add_test(program_tests
  SOURCES collisions_test.cpp commands_test.cpp energy_guard_test.cpp ensemble_run_test.cpp
    overwrite_test.cpp resume_test.cpp run_test.cpp workbench.cpp
  LIBRARIES test_systems)
add_dependencies(program_tests kyoho_program)

if(TARGET kyoho_mpi)
  find_package(MPI COMPONENTS C CXX)
  add_executable(mpi_client mpi_client.cpp)
  target_link_libraries(mpi_client PRIVATE kyoho_mpi kyoho_reference Kyoho::kyoho MPI::MPI_CXX)
  add_executable(mpi_integrator_client mpi_integrator_client.cpp)
  target_link_libraries(mpi_integrator_client PRIVATE kyoho_mpi test_systems MPI::MPI_CXX)
  add_executable(mpi_c_client mpi_c_client.c)
  target_link_libraries(mpi_c_client PRIVATE kyoho_mpi Kyoho::kyoho MPI::MPI_C)
  target_sources(program_tests PRIVATE mpi_test.cpp)
  set_source_files_properties(mpi_test.cpp PROPERTIES
    COMPILE_DEFINITIONS KYOHO_MPIEXEC="${MPIEXEC_EXECUTABLE}")
  add_dependencies(program_tests mpi_client mpi_integrator_client mpi_c_client)
endif()

set_target_properties(integrator_tests program_tests PROPERTIES UNITY_BUILD ON)

# It needs cuda:0. The stand-in's folder runs it on that driver.
if(TARGET kyoho_cuda_images)
  add_executable(device_loop_tests device_loop_test.cpp massless_cluster_test.cpp
    massless_few_bodies_test.cpp)
  set_target_properties(device_loop_tests PROPERTIES UNITY_BUILD ON)
  target_compile_options(device_loop_tests PRIVATE -O0 $<$<CONFIG:Sanitized>:-fno-sanitize=undefined>)
  target_link_libraries(device_loop_tests PRIVATE test_systems kyoho_test_support)
endif()
