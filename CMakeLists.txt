cmake_minimum_required(VERSION 3.20)
project(edge_slu LANGUAGES C)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(architecture x86_64)
  set(targets avx512vnni avx2 portable)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(architecture aarch64)
  set(targets dotprod portable)
else()
  message(FATAL_ERROR "edge-slu needs a 64-bit x86 or Arm system; found ${CMAKE_SYSTEM_PROCESSOR}.")
endif()

file(GLOB cpu_sources CONFIGURE_DEPENDS kernels/cpu/*.py)
foreach(target IN LISTS targets)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.o)
  # Run from inside kernels/, since an unrelated package has that folder's name.
  add_custom_command(
    OUTPUT ${object}
    COMMAND Python::Interpreter -B -m cpu.compile ${target} ${object} --architecture ${architecture}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/kernels
    DEPENDS ${cpu_sources}
    COMMENT "Compiling the ${target} kernels with Numba"
    VERBATIM)
  list(APPEND objects ${object})
endforeach()

add_library(slu_kernels MODULE kernels/cpu/detect.c ${objects})
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Fails if a kernel calls into Python or Numba's allocator.
  target_link_options(slu_kernels PRIVATE LINKER:-z,defs)
endif()
install(TARGETS slu_kernels LIBRARY DESTINATION runtime/kernels/cpu)

# Not part of an install: it needs edge-slu[gpu] in the Python found above. It needs no GPU.
set(SLU_CUDA_ARCHITECTURES "75;87;90" CACHE STRING "GPU architectures for the cuda_kernels target")
set(SLU_MODEL ${CMAKE_CURRENT_SOURCE_DIR}/runtime/models/assistant-en.slu CACHE FILEPATH "Model for cuda_kernels")
list(TRANSFORM SLU_CUDA_ARCHITECTURES PREPEND --target=sm_ OUTPUT_VARIABLE cuda_targets)
get_filename_component(python_scripts ${Python_EXECUTABLE} DIRECTORY)
add_custom_target(cuda_kernels
  COMMAND ${python_scripts}/slu build ${SLU_MODEL} ${cuda_targets} --assemble -o ${CMAKE_CURRENT_BINARY_DIR}/cuda
  COMMENT "Compiling and assembling the CUDA kernels"
  VERBATIM)
