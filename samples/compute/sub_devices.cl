/* The launch's offset tells a sub-device which numbers are its own. */
kernel void test_primes(global uchar *is_prime)
{
    uint number = get_global_id(0), factor = 2;
    while (factor * factor <= number && number % factor != 0)
        factor++;
    is_prime[number - get_global_offset(0)] = number >= 2 && factor * factor > number;
}
