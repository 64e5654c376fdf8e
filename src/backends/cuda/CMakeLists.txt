macro(leave_cuda_out reason)
  if(KYOHO_CUDA STREQUAL REQUIRED)
    message(FATAL_ERROR "The CUDA back end is required, but ${reason}")
  endif()
  message(STATUS "The CUDA back end is left out: ${reason}")
  return()
endmacro()

if(NOT KYOHO_CUDA)
  leave_cuda_out("KYOHO_CUDA is off")
endif()
# nvcc only makes the kernels; the host code needs nothing from the toolkit.
find_program(KYOHO_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
  PATH_SUFFIXES bin)
if(SKBUILD AND NOT KYOHO_NVCC)
  # From NVIDIA's Python packages. A toolkit comes first, as it is likelier to suit the driver.
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import sys; print(*sys.path, sep=';', end='')"
    OUTPUT_VARIABLE python_path COMMAND_ERROR_IS_FATAL ANY)
  # Not cached, since pip removes its build environment.
  find_program(pips_nvcc nvcc PATHS ${python_path} PATH_SUFFIXES nvidia/cu13/bin
    NO_DEFAULT_PATH NO_CACHE)
  set(KYOHO_NVCC ${pips_nvcc})
endif()
if(NOT KYOHO_NVCC)
  leave_cuda_out("nvcc was not found")
endif()
execute_process(COMMAND ${KYOHO_NVCC} --version OUTPUT_VARIABLE nvcc_says COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "release ([0-9]+)" nvcc_release "${nvcc_says}")
set(cuda_major ${CMAKE_MATCH_1})
if(cuda_major LESS 12)
  leave_cuda_out("it needs CUDA 12, and nvcc is ${nvcc_release}")
elseif(cuda_major EQUAL 12)
  set(least_capability 70)
else()
  set(least_capability 75)
endif()
message(STATUS "Kyoho: CUDA kernels by ${KYOHO_NVCC}")

set(KYOHO_CUDA_ARCHITECTURES all CACHE STRING
  "Compute capabilities that get a cubin, such as 80;90; the driver compiles PTX for any other")
set(KYOHO_NVCC_FLAGS "" CACHE STRING "Further arguments for nvcc, such as -ccbin;g++-12")
if(KYOHO_CUDA_ARCHITECTURES STREQUAL all)
  # A driver that is older than the toolkit runs its cubins, but cannot compile its PTX.
  execute_process(COMMAND ${KYOHO_NVCC} --list-gpu-code
    OUTPUT_VARIABLE nvcc_says COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "sm_([7-9][0-9]|[1-9][0-9][0-9])" codes "${nvcc_says}")
  list(REMOVE_DUPLICATES codes)
else()
  list(TRANSFORM KYOHO_CUDA_ARCHITECTURES PREPEND sm_ OUTPUT_VARIABLE codes)
endif()
list(APPEND codes compute_${least_capability})
# The device loop uses a warp's reductions where they exist, from Ampere on.
set(newer ${codes})
list(FILTER newer EXCLUDE REGEX _7[0-9]$)
set(older ${codes})
list(FILTER older INCLUDE REGEX _7[0-9]$)
list(TRANSFORM newer PREPEND -gencode=arch=compute_80,code=)
list(TRANSFORM older PREPEND -gencode=arch=compute_${least_capability},code=)
set(loop_targets ${older} ${newer})
list(JOIN codes "," codes)
set(kernels_targets -arch=compute_${least_capability} -code=${codes})
set(massless_targets ${kernels_targets})

# The tests compile a user's kernel file in the same way.
set(nvcc ${KYOHO_NVCC} -std=c++17 -Wno-deprecated-gpu-targets
  $<$<BOOL:${KYOHO_WERROR}>:-Werror=all-warnings> ${KYOHO_NVCC_FLAGS}
  -I${PROJECT_SOURCE_DIR}/kernels -I${PROJECT_SOURCE_DIR}/include)
file(GLOB kernel_sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/kernels/common/* ${PROJECT_SOURCE_DIR}/kernels/cuda/*)
list(APPEND kernel_sources ${PROJECT_SOURCE_DIR}/include/kyoho/kernel_contract.h)

set(image_folder ${CMAKE_CURRENT_BINARY_DIR})
if(KYOHO_REUSE)
  set(image_folder ${KYOHO_REUSE}/src/backends/cuda)
endif()
set(hermite_variants 4_0 4_1 4_2 6_1 6_2 8_2)
list(TRANSFORM hermite_variants PREPEND kernels_ OUTPUT_VARIABLE force_variants)
list(TRANSFORM hermite_variants PREPEND loop_ OUTPUT_VARIABLE loop_variants)
set(variants kernels_2_0 kernels_2_1 kernels_2_2 ${force_variants} ${loop_variants}
  massless_4_2 massless_6_2 massless_8_2)
foreach(variant ${variants})
  string(REPLACE _ ";" parts ${variant})
  list(POP_FRONT parts file order precision)
  set(image ${image_folder}/${variant}.fatbin)
  list(APPEND images ${image})
  if(NOT KYOHO_REUSE)
    add_custom_command(OUTPUT ${image}
      COMMAND ${nvcc} -fatbin -Xfatbin=-compress-all ${${file}_targets}
        -DKYOHO_ONLY_ORDER=${order} -DKYOHO_ONLY_PRECISION=${precision}
        $<$<STREQUAL:${file},massless>:-fmad=false>
        ${PROJECT_SOURCE_DIR}/kernels/cuda/${file}.cu -o ${image}
      DEPENDS ${kernel_sources}
      COMMENT "Building CUDA ${variant}"
      COMMAND_EXPAND_LISTS VERBATIM)
  endif()
endforeach()
# The steps of massless particles have the same bits on the host and the GPU, so neither may fuse a
# multiply and an add. Plain x86-64 cannot.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR CMAKE_CXX_FLAGS MATCHES "-m")
  target_compile_options(kyoho_core PRIVATE -ffp-contract=off)
endif()
# A rule belongs to its directory, so kyoho_core reaches it through this target.
add_custom_target(kyoho_cuda_images DEPENDS ${images})
add_dependencies(kyoho_core kyoho_cuda_images)
set_target_properties(kyoho_cuda_images PROPERTIES
  KYOHO_VARIANTS "${variants}" KYOHO_NVCC_COMMAND "${nvcc}" KYOHO_KERNEL_SOURCES "${kernel_sources}")

target_sources(kyoho_core PRIVATE
  cuda_backend.cpp
  buffer.cpp
  cuda_device.cpp
  cuda_loop.cpp
  cuda_massless.cpp
  driver.cpp
  gpu.cpp
  kernel_file.cpp
  kernel_library.cpp
  launch_table.cpp
  list_collector.cpp
  mailbox.cpp
  pipeline.cpp
  server.cpp
  cuda_sources.cpp
  stock_images.cpp)
set_source_files_properties(stock_images.cpp TARGET_DIRECTORY kyoho_core PROPERTIES
  OBJECT_DEPENDS "${images}"
  COMPILE_DEFINITIONS KYOHO_IMAGE_FOLDER="${image_folder}")
set_source_files_properties(cuda_backend.cpp driver.cpp TARGET_DIRECTORY kyoho_core PROPERTIES
  COMPILE_DEFINITIONS
    "KYOHO_CUDA_MAJOR=${cuda_major};KYOHO_CUDA_LEAST_CAPABILITY=${least_capability}")
set_source_files_properties(../../devices/backends.cpp TARGET_DIRECTORY kyoho_core PROPERTIES
  COMPILE_DEFINITIONS KYOHO_HAS_CUDA)
