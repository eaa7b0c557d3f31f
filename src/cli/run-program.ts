// The bundle's entry for the program, which index.ts loads with a code cache.
import { startProgram } from './program'

void startProgram()
