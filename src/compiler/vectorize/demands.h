/* What a kernel asks of the processor, in terms that hold for any width and any number of rows. */
#ifndef CLARION_COMPILER_DEMANDS_H
#define CLARION_COMPILER_DEMANDS_H

#include "compiler/analysis/pattern.h"

/* A count for values of 1, 2, 4 and so on up to 64 bytes in each lane. */
enum { VALUE_SIZES = 7 };
typedef double by_size[VALUE_SIZES];

struct work {
    double scalar;       /* slots, once for a packet */
    double scalar_reals; /* those of them that take a vector unit */
    by_size arithmetic;  /* slots, for each register */
    by_size loads, stores;
    double lane_loads, lane_stores;  /* which go lane by lane */
    double far_strides;              /* those of them that keep a cache line busy for each lane */
    double streams;                  /* wide accesses to global memory */
    by_size streamed;                /* stores that can go past the caches, if a packet fills whole lines */
    double tests;                    /* of whether any lane takes a branch */
    double gathers;                  /* the loads among them that need an index for each lane */
    double masked_lane_accesses;     /* those of either kind that must allow for idle lanes */
    double atomics;                  /* one for each lane */
    double jumps;                    /* the streams that go far in each turn, as down a column */
    double guesses, uniform_guesses; /* branches that data decide */
    by_size live;                    /* where most values are */
    by_size carried;                 /* from turn to turn */
    by_size invariant;               /* used in a loop, and made before it */
};

/* A loop less its inner loops, or all that is outside any; or the part of one that lies between two barriers. */
struct stretch {
    double runs, turns; /* for each work-item, and in each run */
    struct work of_each_row, of_all_rows;
    double recurrence; /* cycles that a turn must wait for the last */
    double path;       /* cycles along the longest chain within a turn */
    bool is_divergent, is_ragged, rows_may_part;
    bool is_solo; /* One work-item of each group runs it. */
    bool is_turn; /* Its next run is the same packet's, and not the next packet's. */
};

struct demands {
    ARRAY(struct stretch) stretches;
    unsigned size;       /* in instructions */
    unsigned row_length; /* as the variant hints it */
    bool has_rows;
    bool has_hidden_rows; /* of a known length, in a flat id */
    bool tests_for_edges; /* by a branch, and not only by clamping */
    bool meets_edges;     /* A packet at either end of a row is likely to bail. */
};

struct demands find_demands(const struct item *item, const struct divergence *along_lanes, unsigned lane_dimension,
                            unsigned row_dimension);

#endif
