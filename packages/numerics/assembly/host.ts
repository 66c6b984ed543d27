// What the kernels ask of their caller.

/** The address of so many bytes of scratch memory. */
export declare function reserve(bytes: usize): usize;

/** Has the caller write to `out` the f64 covariances of one variable with the `count` that `members` lists. */
export declare function supplyCovariances(out: usize, variable: i32, members: usize, count: i32): void;
