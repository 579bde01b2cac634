#include "element.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

const struct element_type element_types[] = {
    [BYTES] = {sizeof(uint8_t), false, 0, UINT8_MAX},
    [INTS] = {sizeof(int32_t), false, INT32_MIN, INT32_MAX},
    [FLOATS] = {sizeof(float), true, -FLT_MAX, FLT_MAX},
    [DOUBLES] = {sizeof(double), true, -DBL_MAX, DBL_MAX},
};
const char *const element_names[] = {"uchar", "int", "float", "double", NULL};

double get_element(const void *array, enum element element, size_t index)
{
    switch (element) {
    case BYTES: return ((const uint8_t *)array)[index];
    case INTS: return ((const int32_t *)array)[index];
    case FLOATS: return ((const float *)array)[index];
    default: return ((const double *)array)[index];
    }
}

void set_element(void *array, enum element element, size_t index, double value)
{
    switch (element) {
    case BYTES: ((uint8_t *)array)[index] = (uint8_t)value; break;
    case INTS: ((int32_t *)array)[index] = (int32_t)floor(value); break;
    case FLOATS: ((float *)array)[index] = (float)value; break;
    case DOUBLES: ((double *)array)[index] = value; break;
    }
}
