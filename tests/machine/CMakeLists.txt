gridlens_tests(gridlens_desktop)
target_sources(machine_tests PRIVATE ../ui/driver.cpp)
add_library(mock_driver MODULE driver/libcuda.cpp driver/modules.cpp)
target_include_directories(mock_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock-driver)
add_dependencies(machine_tests gridlens mock_driver)

add_test(NAME Install.ACopyThatWasMovedRunsAnExampleAndAnOwnKernel
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR})
