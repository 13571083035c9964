/* A network with one hidden layer learns a checkerboard. It reads the config file, and never flushes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HIDDEN = 256, STEPS = 100000, TESTS = 5000 };
static double in[MOST_HIDDEN][3], out[MOST_HIDDEN], active[MOST_HIDDEN];
static double rate, decay, scale;
static int hidden, epochs;

static double uniform(void) { return 2.0 * rand() / RAND_MAX - 1; }

static int label(double x, double y) { return sin(6 * x) * sin(6 * y) > 0; }

static double predict(double x, double y) {
    double sum = 0;
    for (int h = 0; h < hidden; h++) sum += out[h] * (active[h] = tanh(in[h][0] * x + in[h][1] * y + in[h][2]));
    return 1 / (1 + exp(-sum));
}

static void learn(double x, double y) {
    double step = rate * (label(x, y) - predict(x, y));
    for (int h = 0; h < hidden; h++) {
        double back = step * out[h] * (1 - active[h] * active[h]);
        out[h] += step * active[h];
        in[h][0] += back * x, in[h][1] += back * y, in[h][2] += back;
    }
}

int main(int argc, char **argv) {
    FILE *config = argc == 2 ? fopen(argv[1], "r") : NULL;
    char name[64];
    for (double value; config && fscanf(config, "%63s = %lf", name, &value) == 2;) {
        if (!strcmp(name, "rate")) rate = value;
        if (!strcmp(name, "decay")) decay = value;
        if (!strcmp(name, "scale")) scale = value;
        if (!strcmp(name, "hidden")) hidden = (int)value;
        if (!strcmp(name, "epochs")) epochs = (int)value;
    }
    if (hidden < 1 || hidden > MOST_HIDDEN) {
        fprintf(stderr, "usage: train CONFIG, with hidden from 1 to %d\n", MOST_HIDDEN);
        return 2;
    }
    for (int h = 0; h < hidden; h++)
        for (int k = 0; k < 3; k++) in[h][k] = scale * uniform();
    for (int epoch = 1; epoch <= epochs; epoch++, rate *= decay) {
        int right = 0;
        for (int step = 0; step < STEPS; step++) learn(uniform(), uniform());
        for (int test = 0; test < TESTS; test++) {
            double x = uniform(), y = uniform();
            right += (predict(x, y) > 0.5) == label(x, y);
        }
        printf("epoch %d laozhongyi_%g\n", epoch, (double)right / TESTS);
    }
    return 0;
}
