/** Of the normal distribution, 95% lies within so many standard deviations of the mean. */
export const Z_95 = 1.959964;
