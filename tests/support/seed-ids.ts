// Makes the ids and placeholders of a unit test a function of SEED, so that a failure can be reproduced.
import { hash } from 'node:crypto'
import * as fc from 'fast-check'

const { seed } = fc.readConfigureGlobal()
let idCount = 0

crypto.randomUUID = () => {
  const digits = hash('sha256', `${seed} ${idCount++}`)
  return `${digits.slice(0, 8)}-${digits.slice(8, 12)}-4${digits.slice(12, 15)}-8${digits.slice(15, 18)}-${digits.slice(18, 30)}`
}
