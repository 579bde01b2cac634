kernel void square(global int *squares)
{
    int number = get_global_id(0);
    squares[number] = number * number;
}
