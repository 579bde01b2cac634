/* A matrix product as a tensor compiler emits it: a 4x4 block of sums to a work-item, the reduction unrolled by
 * four. */
//: family learning
//: size n = tiny 64, cpu 256, gpu 4096
//: range n / 4, n / 4
//: group 16, 8
//: write float data0[n * n]
//: read float data1[n * n] from -1 below 1
//: read float data2[n * n] from -1 below 1
//: pass int n = n
//: tolerance 1e-3
//: operations float 2 * n * n * n
//: bytes 12 * n * n

#define LOAD(p, i) (*((global const float4 *)((p) + (i))))

kernel void matmul_upcast(global float *data0, global const float *data1, global const float *data2, int n)
{
    int alu0 = (get_group_id(0) << 6) + (get_local_id(0) << 2);
    int alu1 = ((get_group_id(1) << 5) + (get_local_id(1) << 2)) * n;
    float4 acc0 = 0.0f, acc1 = 0.0f, acc2 = 0.0f, acc3 = 0.0f;
    for (int ridx0 = 0; ridx0 < n / 4; ridx0++) {
        int alu2 = alu1 + (ridx0 << 2), alu3 = alu0 + ridx0 * 4 * n;
        float4 val0 = LOAD(data1, alu2), val1 = LOAD(data1, alu2 + n), val2 = LOAD(data1, alu2 + 2 * n),
               val3 = LOAD(data1, alu2 + 3 * n);
        float4 val4 = LOAD(data2, alu3), val5 = LOAD(data2, alu3 + n), val6 = LOAD(data2, alu3 + 2 * n),
               val7 = LOAD(data2, alu3 + 3 * n);
        acc0 = acc0 + val0.x * val4 + val0.y * val5 + val0.z * val6 + val0.w * val7;
        acc1 = acc1 + val1.x * val4 + val1.y * val5 + val1.z * val6 + val1.w * val7;
        acc2 = acc2 + val2.x * val4 + val2.y * val5 + val2.z * val6 + val2.w * val7;
        acc3 = acc3 + val3.x * val4 + val3.y * val5 + val3.z * val6 + val3.w * val7;
    }
    global float4 *to = (global float4 *)(data0 + alu0 + alu1);
    to[0] = acc0;
    to[n / 4] = acc1;
    to[n / 2] = acc2;
    to[n / 4 * 3] = acc3;
}
