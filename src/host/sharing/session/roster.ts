// The students of one sharing session. A browser requests a name, and its token is valid once the teacher admits it.
import { randomUUID } from 'node:crypto'
import type { StudentCallerId } from '../../../agents/server/access/caller'
import { assertValidStudentNames, parseStudentNames } from '../../../core/host-api/sharing'
import type { JoinRequestEntry, StudentEntry } from '../../../core/host-api/sharing'
import { generateConfirmationCode, generateToken } from './codes'

/** The limit is for each IP address, so that one device cannot use up the requests for another student's name. */
const MAX_REQUESTS_PER_NAME = 3

export interface JoinRequest extends Omit<JoinRequestEntry, 'conflict'> {
  name: string
  token: string
}

export interface AdmittedStudent extends JoinRequest {
  /** New for each admission, so a name that is admitted again does not inherit the tasks of its revoked token. */
  callerId: StudentCallerId
  usage: NonNullable<StudentEntry['usage']>
}

export class Roster {
  #names: string[] = []
  readonly #requestsByToken = new Map<string, JoinRequest>()
  readonly #studentsByToken = new Map<string, AdmittedStudent>()

  get names(): readonly string[] {
    return this.#names
  }

  addNames(text: string): void {
    const addedNames = parseStudentNames(text)
    assertValidStudentNames(addedNames)
    const names = [...this.#names, ...addedNames]
    assertValidStudentNames(names)
    this.#names = names
  }

  findRequest(token: string): JoinRequest | undefined {
    return this.#requestsByToken.get(token)
  }

  findStudent(token: string): AdmittedStudent | undefined {
    return this.#studentsByToken.get(token)
  }

  findStudentByName(name: string): AdmittedStudent | undefined {
    return this.#studentsByToken.values().find((student) => student.name === name)
  }

  /** Includes the tokens of the requests, which become valid on admission. */
  listTokens(): string[] {
    return [...this.#requestsByToken.keys(), ...this.#studentsByToken.keys()]
  }

  requestName(name: string, ipAddress: string): JoinRequest | 'nameUnavailable' | 'tooManyRequests' {
    if (!this.#names.includes(name) || this.findStudentByName(name)) return 'nameUnavailable'
    const sameNameRequests = [...this.#requestsByToken.values()].filter((request) => request.name === name)
    if (sameNameRequests.filter((request) => request.ipAddress === ipAddress).length >= MAX_REQUESTS_PER_NAME)
      return 'tooManyRequests'
    let confirmationCode = generateConfirmationCode()
    while (sameNameRequests.some((request) => request.confirmationCode === confirmationCode))
      confirmationCode = generateConfirmationCode()
    const request = { id: randomUUID(), name, token: generateToken(), confirmationCode, ipAddress }
    this.#requestsByToken.set(request.token, request)
    return request
  }

  admitRequest(id: string): void {
    const request = this.#requestsByToken.values().find((candidate) => candidate.id === id)
    if (!request) return
    this.#deleteRequests(({ name }) => name === request.name)
    const usage = { requestCount: 0, rateLimitedCount: 0 }
    this.#studentsByToken.set(request.token, { ...request, callerId: `student:${id}`, usage })
  }

  deleteRequest(id: string): void {
    this.#deleteRequests((request) => request.id === id)
  }

  deleteStudent({ token }: AdmittedStudent): void {
    this.#studentsByToken.delete(token)
  }

  listEntries(): StudentEntry[] {
    const requests = [...this.#requestsByToken.values()]
    const students = [...this.#studentsByToken.values()]
    const requestsByName = Map.groupBy(requests, ({ name }) => name)
    const claimsByAddress = Map.groupBy([...requests, ...students], ({ ipAddress }) => ipAddress)

    function findConflict({ name, ipAddress }: JoinRequest): JoinRequestEntry['conflict'] {
      if (requestsByName.get(name)!.length > 1) return 'name'
      return claimsByAddress.get(ipAddress)!.length > 1 ? 'address' : undefined
    }

    return this.#names.map((name) => {
      const usage = this.findStudentByName(name)?.usage
      const joinRequests = (requestsByName.get(name) ?? []).map((request) => {
        const { id, confirmationCode, ipAddress } = request
        return { id, confirmationCode, ipAddress, conflict: findConflict(request) }
      })
      return { name, usage: usage && { ...usage }, joinRequests }
    })
  }

  #deleteRequests(isMatch: (request: JoinRequest) => boolean): void {
    for (const request of this.#requestsByToken.values())
      if (isMatch(request)) this.#requestsByToken.delete(request.token)
  }
}
