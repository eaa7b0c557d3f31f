import { Problem } from '../../core/common/problem'

/** An error whose text has no internal detail, so that every caller receives it, including a student. */
export class PublicProblem extends Problem {}
