/* Comes before each benchmark's source. All of it is OpenCL C 1.0, but for the atomics. */
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

#define PATTERN(index) ((index) * 2654435761u)

#define SUM1(v) (v)
#define SUM2(v) ((v).s0 + (v).s1)
#define SUM4(v) SUM2((v).lo + (v).hi)
#define SUM8(v) SUM4((v).lo + (v).hi)
#define SUM16(v) SUM8((v).lo + (v).hi)

/* WIDTH is the number of lanes in each work-item's vectors. */
#if WIDTH > 1
#define VECTOR(type) JOIN(type, WIDTH)
#else
#define VECTOR(type) type
#endif
#define CONVERT(type, value) JOIN(convert_, VECTOR(type))(value)
#define SUM_LANES(value) JOIN(SUM, WIDTH)(value)

#define REPEAT4(step) step(0) step(1) step(2) step(3)
#define REPEAT8(step) REPEAT4(step) step(4) step(5) step(6) step(7)
#define REPEAT12(step) REPEAT8(step) step(8) step(9) step(10) step(11)
#define REPEAT16(step) REPEAT12(step) step(12) step(13) step(14) step(15)
