camtrig_library(stage expose.cpp run.cpp)
# Of formats/ a stage needs only the reader's header, so the installed package leaves the rest out.
target_link_libraries(camtrig_stage PUBLIC camtrig_config $<BUILD_INTERFACE:camtrig_formats>)
# Two stages in one process must not share their copies of our libraries.
target_link_options(camtrig_stage INTERFACE LINKER:--exclude-libs,ALL)
