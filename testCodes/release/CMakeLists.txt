# The promises that docs/compatibility.md states. Nothing in a release's folder ever changes. The
# archive of 0.1 has its headers, and those of its examples and tests that need nothing else.
set(frozen ${CMAKE_CURRENT_BINARY_DIR}/0.1)
if(NOT EXISTS ${frozen})
  file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/0.1/sources.tar.gz DESTINATION ${frozen})
endif()

# add_release_program(NAME SOURCE LIBRARY...)
# Builds the program twice for today's shared libraries: NAME_0.1 with the headers of 0.1, and
# NAME_today with today's.
function(add_release_program name source)
  foreach(headers 0.1 today)
    set(program ${name}_${headers})
    set(root ${frozen})
    if(headers STREQUAL today)
      set(root ${PROJECT_SOURCE_DIR})
    endif()
    add_executable(${program} ${source})
    set_target_properties(${program} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${headers}-programs
      OUTPUT_NAME ${name}
      Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules/${program})
    target_compile_options(${program} PRIVATE -O0)
    target_include_directories(${program} SYSTEM PRIVATE
      ${root}/include ${root}/interfaces/mpi/include)
    if(source MATCHES f90$ AND kyoho IN_LIST ARGN)
      target_sources(${program} PRIVATE ${root}/include/kyoho/kyoho.f90)
    endif()
    if(kyoho_mpi IN_LIST ARGN)
      target_link_libraries(${program} PRIVATE MPI::MPI_CXX)
    endif()
    foreach(library IN LISTS ARGN)
      # The file, since the target would bring today's headers with it.
      target_link_libraries(${program} PRIVATE $<TARGET_LINKER_FILE:${library}>)
      add_dependencies(${program} ${library})
    endforeach()
  endforeach()
endfunction()

set(tests ${frozen}/testCodes)
add_release_program(layouts layouts.cpp)
add_release_program(binary_c ${tests}/examples/binary.c kyoho)
add_release_program(binary_cpp ${tests}/examples/binary.cpp kyoho)
add_release_program(binary_fortran ${tests}/examples/binary.f90 kyoho)
add_release_program(binary_grape ${tests}/examples/binary_grape.c g6 g5)
add_release_program(binary_sapporo ${tests}/examples/binary_grape.c sapporo)
add_release_program(client_module ${tests}/c_api/test_module.f90 kyoho)
add_release_program(client_fortran ${tests}/interfaces/fortran_client.f90 g6 g5 gpunb)
add_release_program(client_gravity gravity_user.cpp kyoho)
add_release_program(client_sapporo sapporo_user.cpp sapporo)
add_release_program(client_gpunb gpunb_user.c gpunb sapporo6th)
add_release_program(client_gpunb_classic gpunb_classic_user.c gpunb_classic)
set(steps layouts clients exports flags checkpoints checkpoints_0.2)

if(TARGET kyoho_mpi)
  find_package(MPI COMPONENTS CXX)
  add_release_program(mpi_c ${tests}/program/mpi_c_client.c kyoho_mpi kyoho)
  add_release_program(mpi_cpp mpi_user.cpp kyoho_mpi kyoho)
  list(APPEND steps mpi)
endif()

foreach(step IN LISTS steps)
  add_test(NAME release_${step} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_release.sh
    ${step} ${PROJECT_BINARY_DIR} ${MPIEXEC_EXECUTABLE})
endforeach()
