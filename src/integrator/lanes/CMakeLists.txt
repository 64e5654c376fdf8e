set(lane_sources steps_scalar.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  list(APPEND lane_sources steps_avx2.cpp steps_avx512.cpp)
endif()
target_sources(kyoho_core PRIVATE step_loops.cpp ${lane_sources})

# Every instruction set must give the same bits, so none may fuse a multiply with an add. The rest
# is as for the CPU back end's vector loops.
set(lane_options -ffp-contract=off -fno-math-errno $<$<NOT:$<CONFIG:Debug,Sanitized>>:-O3>
  $<$<CONFIG:Sanitized>:-fno-sanitize=undefined>)
set_source_files_properties(${lane_sources} TARGET_DIRECTORY kyoho_core PROPERTIES
  COMPILE_OPTIONS "${lane_options}" COMPILE_DEFINITIONS HWY_IS_DEBUG_BUILD=0)
