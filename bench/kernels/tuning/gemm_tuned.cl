/* A tuned BLAS matrix product: 32x32 tiles in local memory, and a strided 4x4 block in private arrays. */
//: family learning
//: size n = tiny 64, cpu 256, gpu 4096
//: range n / 4, n / 4
//: group 8, 8
//: pass int n = n
//: pass float alpha = 0.5
//: read float agm[n * n] from -1 below 1
//: read float bgm[n * n] from -1 below 1
//: write float cgm[n * n]
//: tolerance 1e-3
//: operations float 2 * n * n * n
//: bytes 12 * n * n

#define TILE 32
#define DEPTH 16
#define DIM 8
#define WORK (TILE / DIM)
#define VW 2

inline float2 multiply_add(float2 c, const float2 a, const float b)
{
    c.x += a.x * b;
    c.y += a.y * b;
    return c;
}

kernel __attribute__((reqd_work_group_size(DIM, DIM, 1))) void gemm_tuned(const int n, const float alpha,
                                                                          global const float2 *restrict agm,
                                                                          global const float2 *restrict bgm,
                                                                          global float2 *cgm)
{
    local float2 alm[DEPTH * TILE / VW], blm[DEPTH * TILE / VW];
    float2 apm[WORK / VW], bpm[WORK / VW], cpm[WORK * WORK / VW];
    const int tid = get_local_id(0) + DIM * get_local_id(1);
#pragma unroll
    for (int i = 0; i < WORK * WORK / VW; i++)
        cpm[i] = 0;
    for (int kwg = 0; kwg < n; kwg += DEPTH) {
#pragma unroll
        for (int kia = 0; kia < 4; kia++) {
            int mg = tid % 16, kg = kia + (tid / 16) * 4;
            alm[kg * (TILE / VW) + mg] = agm[(kg + kwg) * (n / VW) + mg + get_group_id(0) * (TILE / VW)];
            blm[kg * (TILE / VW) + mg] = bgm[(kg + kwg) * (n / VW) + mg + get_group_id(1) * (TILE / VW)];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; k++) {
#pragma unroll
            for (int i = 0; i < WORK / VW; i++) {
                apm[i] = alm[k * (TILE / VW) + get_local_id(0) + i * DIM];
                bpm[i] = blm[k * (TILE / VW) + i + get_local_id(1) * (WORK / VW)];
            }
#pragma unroll
            for (int ni = 0; ni < WORK / VW; ni++)
#pragma unroll
                for (int mi = 0; mi < WORK / VW; mi++) {
                    cpm[(ni * VW + 0) * (WORK / VW) + mi] =
                        multiply_add(cpm[(ni * VW + 0) * (WORK / VW) + mi], apm[mi], bpm[ni].x);
                    cpm[(ni * VW + 1) * (WORK / VW) + mi] =
                        multiply_add(cpm[(ni * VW + 1) * (WORK / VW) + mi], apm[mi], bpm[ni].y);
                }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int ni = 0; ni < WORK; ni++)
#pragma unroll
        for (int mi = 0; mi < WORK / VW; mi++) {
            int idm = get_local_id(0) + mi * DIM + get_group_id(0) * (TILE / VW);
            int idn = ni + get_local_id(1) * WORK + get_group_id(1) * TILE;
            cgm[idn * (n / VW) + idm] = alpha * cpm[ni * (WORK / VW) + mi];
        }
}
