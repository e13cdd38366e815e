# cmake -DNVCC=… -DSOURCE=… -DMODE=-lineinfo|-G -DOUTPUT=… -P compile_example.cmake
#
# The PTX is shipped and goes into captures, so it names no folder of this machine. Debug information records the
# working folder and the main file as bytes at fixed offsets; hence the root, and an empty main file.
execute_process(
    COMMAND ${NVCC} -ptx -arch=sm_75 ${MODE} -x cu /dev/null --pre-include ${SOURCE} -o ${OUTPUT}
    WORKING_DIRECTORY /
    COMMAND_ERROR_IS_FATAL ANY)
file(READ ${OUTPUT} ptx)
string(REGEX REPLACE "(\t\\.file\t[0-9]+ \")[^\"]*/" "\\1" ptx "${ptx}")
file(WRITE ${OUTPUT} "${ptx}")
