/* Sums the leaves of 32 decision trees, some of whose branches end early. */
//: family learning
//: size n = tiny 256, cpu 8192, gpu 1048576
//: range n
//: group 128
//: read float samples[n * 32] from 0 below 1
//: read int forest[32 * 512 * 3] from 0 below 1024
//: write float scores[n]
//: pass int trees = 32
//: tolerance 1e-4

typedef struct {
    int feature, threshold, value;
} Node;

kernel void forest_predict(global const float *samples, global const Node *forest, global float *scores, int trees)
{
    global const float *row = samples + get_global_id(0) * 32;
    float score = 0;
    for (int t = 0; t < trees; t++) {
        global const Node *tree = forest + t * 512;
        int at = 1;
        Node node = tree[at];
        while (at < 256 && node.feature >= 64) {
            at = 2 * at + (row[node.feature & 31] * 1024 > node.threshold);
            node = tree[at];
        }
        score += node.value * 0.001f;
    }
    scores[get_global_id(0)] = 1 / (1 + exp(16 - score));
}
