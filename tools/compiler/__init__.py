"""Kernels in Python -> C -> GCC -> the body of a viper function in an .mpy file."""
