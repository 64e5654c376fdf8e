# The core is compiled once, for the shared library and for every static archive.
add_library(kyoho_core OBJECT
  analysis/cluster_core.cpp
  analysis/description.cpp
  analysis/diagnostics.cpp
  analysis/mutual_forces.cpp
  backends/kernel_reader.cpp
  call/arithmetic_choice.cpp
  call/refusal.cpp
  call/results.cpp
  call/scale.cpp
  call/target_batch.cpp
  devices/backends.cpp
  devices/device.cpp
  devices/device_choice.cpp
  devices/device_group.cpp
  devices/merge.cpp
  gravity.cpp
  integrator/block_forces.cpp
  integrator/block_prediction.cpp
  integrator/checkpoint.cpp
  integrator/checkpoint_format.cpp
  integrator/cluster_in_field.cpp
  integrator/contacts.cpp
  integrator/correction.cpp
  integrator/device_loop.cpp
  integrator/device_probes.cpp
  integrator/device_stars.cpp
  integrator/encounter_scales.cpp
  integrator/energy_guard.cpp
  integrator/ensemble.cpp
  integrator/ensemble_checkpoint.cpp
  integrator/ensemble_devices.cpp
  integrator/ensemble_gpu.cpp
  integrator/ensemble_round.cpp
  integrator/external_fields.cpp
  integrator/field_spec.cpp
  integrator/first_steps.cpp
  integrator/group.cpp
  integrator/group_forces.cpp
  integrator/groups.cpp
  integrator/hierarchy.cpp
  integrator/host_loop.cpp
  integrator/integrator.cpp
  integrator/integrator_settings.cpp
  integrator/integrator_state.cpp
  integrator/kepler.cpp
  integrator/lent_particles.cpp
  integrator/loop_choice.cpp
  integrator/loop_rules.cpp
  integrator/massless_cluster.cpp
  integrator/massless_few_bodies.cpp
  integrator/massless_forces.cpp
  integrator/massless_limits.cpp
  integrator/outcomes.cpp
  integrator/particle_changes.cpp
  integrator/point_forces.cpp
  integrator/regrouping.cpp
  integrator/run_view.cpp
  integrator/schedule.cpp
  integrator/sleeping_groups.cpp
  integrator/step_block.cpp
  integrator/taylor_step.cpp
  models/king.cpp
  models/model_builder.cpp
  models/plummer.cpp
  report.cpp
  settings.cpp
  sources/prediction.cpp
  sources/source_arrays.cpp
  sources/source_checks.cpp
  sources/source_store.cpp
  sources/source_table.cpp
  support/fork.cpp
  support/output_file.cpp
  support/zeroed_array.cpp
  system.cpp)
target_include_directories(kyoho_core
  PUBLIC ${PROJECT_SOURCE_DIR}/include
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(kyoho_core PUBLIC OpenMP::OpenMP_CXX Threads::Threads ${CMAKE_DL_LIBS})
if(CMAKE_BUILD_TYPE STREQUAL Sanitized)
  # Other builds keep these apart, so that what is inlined in a hot loop depends on its file alone.
  kyoho_join_folders(kyoho_core
    . analysis backends/cpu backends/cuda call devices integrator models sources support)
  # Those builds also judge shadowing, which here would be of one file's names by another's.
  target_compile_options(kyoho_core PRIVATE -Wno-shadow)
  if(CMAKE_CXX_FLAGS_SANITIZED MATCHES address)
    # Unoptimised, the integrator's tests would take minutes.
    set_source_files_properties(
      ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/kyoho_core.dir/Unity/unity_integrator_cxx.cxx
      PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
  endif()
else()
  file(GLOB integrator_sources integrator/*.cpp)
  set_source_files_properties(${integrator_sources} PROPERTIES COMPILE_OPTIONS -fno-math-errno)
  # No fused multiply-add, so that a seed gives one model everywhere.
  file(GLOB model_sources models/*.cpp)
  set_source_files_properties(${model_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
endif()

add_subdirectory(backends/cpu)
add_subdirectory(backends/cuda)
add_subdirectory(backends/opencl)
add_subdirectory(integrator/lanes)

kyoho_add_libraries(kyoho OBJECTS kyoho_core EXPORTS kyoho.map DESCRIPTION "${PROJECT_DESCRIPTION}")
# CMake refuses a C++ feature in a parent project that has only C or Fortran.
set(needs_cxx17 $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>)
target_compile_features(kyoho INTERFACE ${needs_cxx17})
target_compile_features(kyoho_static INTERFACE ${needs_cxx17})

add_subdirectory(io)
