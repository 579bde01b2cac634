/* A library that a driver depends on. */
void runtime_start(void)
{
}
