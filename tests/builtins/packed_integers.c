/* Bit fields and integer dot products. */
#include "support/harness.h"

static cl_ulong scramble(size_t seed)
{
    cl_ulong value = (seed + 1) * 0x9e3779b97f4a7c15;
    return value ^ value >> 29;
}

struct field {
    cl_ulong base, insert;
    cl_uint offset, count;
};

struct field_results {
    cl_ulong inserted, zero_extended, sign_extended, reversed;
};

static struct field_results work_bit_by_bit(struct field field, unsigned bits)
{
    struct field_results results = {0};
    for (unsigned bit = 0; bit < bits; bit++) {
        bool in_field = bit >= field.offset && bit < field.offset + field.count;
        results.inserted |= ((in_field ? field.insert >> (bit - field.offset) : field.base >> bit) & 1) << bit;
        results.reversed |= (field.base >> (bits - 1 - bit) & 1) << bit;
        if (bit < field.count)
            results.zero_extended |= (field.base >> (field.offset + bit) & 1) << bit;
        if (field.count)
            results.sign_extended |= (field.base >> (field.offset + (bit < field.count ? bit : field.count - 1)) & 1)
                                     << bit;
    }
    return results;
}

/* Tries every field that fits, the empty and the full ones too. */
static void check_fields(struct fixture *cl, const char *options, unsigned bits)
{
    const char *source =
        "struct field { ulong base, insert; uint offset, count; };"
        "kernel void k(global struct field *fields, global ulong4 *out) {"
        "    struct field f = fields[get_global_id(0)];"
        "    T base = (T)f.base, insert = (T)f.insert;"
        "    out[get_global_id(0)] = (ulong4)((U)bitfield_insert(base, insert, f.offset, f.count) PART,"
        "        (U)bitfield_extract_unsigned(base, f.offset, f.count) PART,"
        "        (U)bitfield_extract_signed(base, f.offset, f.count) PART, (U)bit_reverse(base) PART);"
        "}";
    size_t count = (bits + 1) * (bits + 2) / 2, next = 0;
    struct field *fields = allocate(cl, count * sizeof *fields);
    struct field_results *out = allocate(cl, count * sizeof *out), *expected = allocate(cl, count * sizeof *out);
    for (unsigned offset = 0; offset <= bits; offset++) {
        for (unsigned length = 0; offset + length <= bits; length++, next++) {
            fields[next] = (struct field){scramble(next), scramble(next + count), offset, length};
            expected[next] = work_bit_by_bit(fields[next], bits);
        }
    }
    LAUNCH(cl, build_kernel(cl, source, options), GLOBAL(count), IN_BYTES(fields, count * sizeof *fields),
           OUT_BYTES(out, count * sizeof *out));
    ASSERT_ARRAYS_EQUAL((cl_ulong *)out, (cl_ulong *)expected, 4 * count);
}

TEST(bit_fields_of_every_size)
{
    check_fields(cl, "-DT=char -DU=uchar -DPART=", 8);
    check_fields(cl, "-DT=short3 -DU=ushort -DPART=.z", 16);
    check_fields(cl, "-DT=uint -DU=uint -DPART=", 32);
    check_fields(cl, "-DT=long2 -DU=ulong -DPART=.y", 64);
}

static cl_long dot(cl_uint left, bool left_is_signed, cl_uint right, bool right_is_signed)
{
    cl_long sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += (left_is_signed ? (cl_char)(left >> shift) : (cl_uchar)(left >> shift)) *
               (right_is_signed ? (cl_char)(right >> shift) : (cl_uchar)(right >> shift));
    return sum;
}

static cl_uint accumulate(cl_long product, cl_uint accumulator, bool is_signed)
{
    cl_long sum = product + (is_signed ? (cl_long)(cl_int)accumulator : (cl_long)accumulator);
    cl_long lowest = is_signed ? CL_INT_MIN : 0, highest = is_signed ? CL_INT_MAX : (cl_long)CL_UINT_MAX;
    if (sum < lowest)
        return (cl_uint)lowest;
    return (cl_uint)(sum > highest ? highest : sum);
}

TEST(dot_products_saturate_their_sum)
{
    const char *source = "#define DOTS(L, R, A, name) *out++ = dot(as_##L(v.x), as_##R(v.y));"
                         "    *out++ = dot_4x8packed_##name(v.x, v.y);"
                         "    *out++ = dot_acc_sat(as_##L(v.x), as_##R(v.y), (A)v.z);"
                         "    *out++ = dot_acc_sat_4x8packed_##name(v.x, v.y, (A)v.z);\n"
                         "kernel void k(global uint *in, global uint *out) {"
                         "    uint3 v = vload3(get_global_id(0), in);"
                         "    out += 16 * get_global_id(0);"
                         "    DOTS(uchar4, uchar4, uint, uu_uint) DOTS(uchar4, char4, int, us_int)"
                         "    DOTS(char4, uchar4, int, su_int) DOTS(char4, char4, int, ss_int)"
                         "}";
    enum { ITEMS = 50 };
    const cl_uint accumulators[] = {5, 0x7fffff00, 0x80000100, 0xffffff00};
    cl_uint in[3 * ITEMS], out[16 * ITEMS], expected[16 * ITEMS];
    for (size_t item = 0; item < ITEMS; item++) {
        cl_uint left = in[3 * item] = (cl_uint)scramble(item), right = in[3 * item + 1] = scramble(item) >> 32;
        cl_uint accumulator = in[3 * item + 2] = accumulators[item % COUNT_OF(accumulators)];
        for (size_t signs = 0; signs < 4; signs++) {
            cl_uint *results = expected + 16 * item + 4 * signs;
            cl_long product = dot(left, signs & 2, right, signs & 1);
            results[0] = results[1] = (cl_uint)product;
            results[2] = results[3] = accumulate(product, accumulator, signs != 0);
        }
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(in), OUT(out));
    ASSERT_ARRAYS_EQUAL(out, expected, COUNT_OF(out));
}
