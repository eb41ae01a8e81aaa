if(CAMTRIG_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDACXX PATHS /usr/local/cuda/bin)
  if(NOT CMAKE_CUDA_COMPILER)
    message(NOTICE
      "No CUDA compiler (nvcc) was found, so camtrig will analyse on the CPU only.\n"
      "For the GPU path install NVIDIA's CUDA Toolkit 13 and driver "
      "(https://developer.nvidia.com/cuda-downloads), then build again.")
    set(CAMTRIG_CUDA OFF)
  endif()
endif()

if(CAMTRIG_CUDA)
  # Turing, Ampere and Ada, Hopper; later cards compile Hopper's PTX when they first load it.
  set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPU generations to build for")
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  # CMake before 3.25.2 does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  string(APPEND CMAKE_CUDA_FLAGS " --fmad=false --expt-relaxed-constexpr")
  if(CAMTRIG_WERROR)
    string(APPEND CMAKE_CUDA_FLAGS " --Werror=all-warnings")
  endif()
endif()
