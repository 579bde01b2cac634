/* Those that the portable functions share with a GPU's own. */
#ifndef CLARION_BUILTINS_COEFFICIENTS_H
#define CLARION_BUILTINS_COEFFICIENTS_H

/* Of (ln(1 + f) - f) / f^2 for a float, with 1 + f from sqrt(1/2) up to sqrt(2). */
#define LOG_SQUARE_TERM (-0x1.fffff8p-2f)
#define LOG_HIGHER_TERMS                                                                                               \
    0x1.55555p-2f, -0x1.000432p-2f, 0x1.99a416p-3f, -0x1.5425b6p-3f, 0x1.226e68p-3f, -0x1.0f40eep-3f, 0x1.085e32p-3f,  \
        -0x1.383886p-4f

/* Of (e^r - 1 - r) / r^2, for |r| <= ln(2) / 2. */
#define DOUBLE_EXP_TERMS                                                                                               \
    0x1.0000000000005p-1, 0x1.555555555553ep-3, 0x1.55555555520e9p-5, 0x1.1111111117abp-7, 0x1.6c16c17f3d57ep-10,      \
        0x1.a01a017cbcd6bp-13, 0x1.a019a66b9b45ap-16, 0x1.71de75fdd77ecp-19, 0x1.28a2cd72cc3e2p-22,                    \
        0x1.ae89781de2e2dp-26

#endif
