# A script: leaves PROGRAM only its own run path, as some compilers add the folder of their libraries.

file(READ_ELF "${PROGRAM}" RPATH found)
string(REPLACE ";" ":" found "${found}")
file(RPATH_CHANGE FILE "${PROGRAM}" OLD_RPATH "${found}" NEW_RPATH "$ORIGIN/../lib")
