/* Most work-items find nothing, so the pipe holds far fewer packets than there are work-items. */
kernel void find_primes(write_only pipe uint primes, global uint *refused)
{
    uint number = get_global_id(0), divisor = 2;
    while (divisor * divisor <= number && number % divisor != 0)
        divisor++;
    if (number >= 2 && divisor * divisor > number && write_pipe(primes, &number) != 0)
        atomic_inc(refused);
}

/* A read from an empty pipe fails at once. */
kernel void add_up(read_only pipe uint primes, global uint *count_and_sum)
{
    uint prime;
    if (read_pipe(primes, &prime) == 0) {
        atomic_inc(&count_and_sum[0]);
        atomic_add(&count_and_sum[1], prime);
    }
}
