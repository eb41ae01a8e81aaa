find_package(benchmark REQUIRED)
include(cpu_measure.cmake)
include(formats.cmake)
include(motion.cmake)
