find_package(benchmark REQUIRED)
include(cpu_measure.cmake OPTIONAL)
include(formats.cmake OPTIONAL)
include(motion.cmake OPTIONAL)
