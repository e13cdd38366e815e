# cmake -DPTX=… -DNAME=… -DOUTPUT=… -P embed_ptx.cmake
file(READ ${PTX} text)
file(WRITE ${OUTPUT} "extern const char* const ${NAME} = R\"ptx(${text})ptx\";\n")
