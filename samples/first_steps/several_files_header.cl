#ifndef BASE
#error "define BASE, as in -D BASE=10"
#endif

int digit_sum(int number);
