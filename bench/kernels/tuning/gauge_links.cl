/* Products of 3x3 complex matrices on a lattice, stored as an array of structs. */
//: family simulation
//: size n = tiny 128, cpu 65536, gpu 2097152
//: range n
//: group 64
//: read float links[n * 18] from -1 below 1
//: write float staples[n * 18]
//: pass int sites = n
//: tolerance 1e-4
//: operations float 2 * 27 * 8 * n
//: bytes 144 * n

typedef struct {
    float re, im;
} Complex;
typedef struct {
    Complex e[3][3];
} Matrix;

Matrix times(const Matrix *a, const Matrix *b, bool adjoint)
{
    Matrix c;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            Complex sum = {0, 0};
            for (int k = 0; k < 3; k++) {
                Complex p = a->e[i][k], q = adjoint ? (Complex){b->e[j][k].re, -b->e[j][k].im} : b->e[k][j];
                sum.re += p.re * q.re - p.im * q.im;
                sum.im += p.re * q.im + p.im * q.re;
            }
            c.e[i][j] = sum;
        }
    return c;
}

kernel void gauge_links(global const Matrix *links, global Matrix *staples, int sites)
{
    int site = get_global_id(0);
    Matrix a = links[site], b = links[(site + 1) % sites], c = links[(site + 32) % sites];
    Matrix ab = times(&a, &b, false);
    staples[site] = times(&ab, &c, true);
}
