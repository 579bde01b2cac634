/* What the CUDA toolkit offers for linking: a libcuda whose every call fails. */
enum { STUB_LIBRARY = 34 };

int cuInit(unsigned flags)
{
    (void)flags;
    return STUB_LIBRARY;
}

int cuDeviceGetCount(int *count)
{
    *count = 0;
    return STUB_LIBRARY;
}

int cuGetErrorName(int error, const char **name)
{
    *name = error == STUB_LIBRARY ? "CUDA_ERROR_STUB_LIBRARY" : "";
    return 0;
}
