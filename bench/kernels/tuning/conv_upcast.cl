/* A 3x3 convolution with ReLU as a tensor compiler emits it: flat indices, gated loads, four outputs to a work-item. */
//: family learning
//: size n = tiny 1, cpu 8, gpu 256
//: range 8, 4, n
//: group 8, 4, 1
//: write float data0[n * 32768]
//: read float data1[n * 16384] from -1 below 1
//: read float data2[4608] from -1 below 1
//: read float data3[32] from -1 below 1
//: tolerance 1e-4
//: operations float 2 * 16 * 9 * 32768 * n
//: bytes 196608 * n + 18560

kernel void conv_upcast(global float *data0, global const float *data1, global const float *data2,
                        global const float *data3)
{
    int gidx1 = get_group_id(2), lidx0 = get_local_id(0), lidx1 = get_local_id(1);
    for (int ridx3 = 0; ridx3 < 256; ridx3++) {
        int alu0 = ((ridx3 & 7) << 2) + lidx1, alu1 = ridx3 >> 3;
        float acc0 = 0.0f, acc1 = 0.0f, acc2 = 0.0f, acc3 = 0.0f;
        for (int ridx0 = 0; ridx0 < 16; ridx0++)
            for (int ridx1 = 0; ridx1 < 3; ridx1++) {
                int alu2 = (gidx1 << 14) + (ridx0 << 10) + ((alu0 + ridx1) << 5) + (lidx0 << 2);
                int alu3 = alu1 * 144 + ridx0 * 9 + ridx1 * 3;
                bool alu4 = ((alu0 + ridx1) < 1) != 1 && (alu0 + ridx1) < 33;
                float val0 = (alu4 & (lidx0 > 0)) ? *(data1 + (alu2 + -33)) : 0.0f;
                float4 val1 = alu4 ? *((global const float4 *)(data1 + (alu2 + -32))) : (float4)(0.0f);
                float val2 = (alu4 & (lidx0 < 7)) ? *(data1 + (alu2 + -28)) : 0.0f;
                float val3 = *(data2 + alu3), val4 = *(data2 + (alu3 + 1)), val5 = *(data2 + (alu3 + 2));
                acc0 = acc0 + val0 * val3 + val1.x * val4 + val1.y * val5;
                acc1 = acc1 + val1.x * val3 + val1.y * val4 + val1.z * val5;
                acc2 = acc2 + val1.y * val3 + val1.z * val4 + val1.w * val5;
                acc3 = acc3 + val1.z * val3 + val1.w * val4 + val2 * val5;
            }
        float4 alu5 = (float4)(acc0, acc1, acc2, acc3) + *(data3 + alu1);
        *((global float4 *)(data0 + ((gidx1 << 15) + (alu1 << 10) + (alu0 << 5) + (lidx0 << 2)))) = fmax(alu5, 0.0f);
    }
}
