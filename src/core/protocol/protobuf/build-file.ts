// Builds protobuf descriptors from the notation of `message-fields.ts`, so that the project needs no code generator.
import { create, createFileRegistry, type DescFile, type MessageInitShape } from '@bufbuild/protobuf'
import {
  FieldDescriptorProto_Label as Label,
  FieldDescriptorProto_Type as Type,
  file_google_protobuf_empty,
  file_google_protobuf_struct,
  file_google_protobuf_timestamp,
  FileDescriptorProtoSchema,
  type DescriptorProtoSchema,
  type FieldDescriptorProtoSchema,
} from '@bufbuild/protobuf/wkt'
import type { FieldsByMessage } from './message-fields'

interface FileDefinition {
  packageName: string
  messages: FieldsByMessage
  /** The value names of each enum, in the order of their numbers. */
  enums?: Record<string, string[]>
  service?: { name: string; methods: { name: string; input: string; output: string; isStreaming: boolean }[] }
}

type MessageInit = MessageInitShape<typeof DescriptorProtoSchema>
type FieldInit = MessageInitShape<typeof FieldDescriptorProtoSchema>

const FIELD_DECLARATION = /(?:(repeated|optional|oneof|map) )?(\w+) (\w+) = (\d+)/g
const WELL_KNOWN_TYPES = ['Empty', 'Struct', 'Timestamp', 'Value']
const wellKnownFiles = [file_google_protobuf_empty, file_google_protobuf_struct, file_google_protobuf_timestamp]
const scalarTypes: Record<string, Type> = { bool: Type.BOOL, bytes: Type.BYTES, int32: Type.INT32, string: Type.STRING }

const toSnakeCase = (name: string): string => name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)

const qualifyTypeName = (type: string, { packageName }: FileDefinition): string =>
  `.${WELL_KNOWN_TYPES.includes(type) ? 'google.protobuf' : packageName}.${type}`

function buildField(type: string, jsonName: string, number: number, file: FileDefinition): FieldInit {
  const field = { name: toSnakeCase(jsonName), jsonName, number, label: Label.OPTIONAL }
  if (type in scalarTypes) return { ...field, type: scalarTypes[type] }
  return { ...field, type: file.enums?.[type] ? Type.ENUM : Type.MESSAGE, typeName: qualifyTypeName(type, file) }
}

function buildMessage(messageName: string, declarations: string, file: FileDefinition): MessageInit {
  const fields: FieldInit[] = []
  const mapEntries: MessageInit[] = []
  const oneofs = declarations.includes('oneof ') ? [{ name: 'choice' }] : []
  for (const [, label, type = '', name = '', number] of declarations.matchAll(FIELD_DECLARATION)) {
    const field = buildField(type, name, Number(number), file)
    if (label === 'repeated') field.label = Label.REPEATED
    else if (label === 'oneof') field.oneofIndex = 0
    else if (label === 'optional') {
      // In a descriptor, an optional field is the only member of a synthetic oneof.
      Object.assign(field, { proto3Optional: true, oneofIndex: oneofs.length })
      oneofs.push({ name: `_${field.name}` })
    } else if (label === 'map') {
      // In a descriptor, a map is a list of nested messages that have a key and a value.
      const entryName = `${name.charAt(0).toUpperCase()}${name.slice(1)}Entry`
      const entryFields = [buildField('string', 'key', 1, file), buildField(type, 'value', 2, file)]
      mapEntries.push({ name: entryName, field: entryFields, options: { mapEntry: true } })
      Object.assign(field, buildField(`${messageName}.${entryName}`, name, Number(number), file))
      field.label = Label.REPEATED
    }
    fields.push(field)
  }
  const sortedFields = fields.toSorted((left, right) => Number(left.number) - Number(right.number))
  return { name: messageName, field: sortedFields, nestedType: mapEntries, oneofDecl: oneofs }
}

export function buildFile(file: FileDefinition): DescFile {
  const { packageName, messages, enums = {}, service } = file
  const methods = service?.methods.map(({ name, input, output, isStreaming }) => ({
    name,
    inputType: qualifyTypeName(input, file),
    outputType: qualifyTypeName(output, file),
    serverStreaming: isStreaming,
  }))
  const proto = create(FileDescriptorProtoSchema, {
    name: `${packageName}.proto`,
    package: packageName,
    syntax: 'proto3',
    dependency: wellKnownFiles.map((wellKnownFile) => wellKnownFile.proto.name),
    messageType: Object.entries(messages).map(([name, declarations]) => buildMessage(name, declarations, file)),
    enumType: Object.entries(enums).map(([name, valueNames]) => ({
      name,
      value: valueNames.map((valueName, number) => ({ name: valueName, number })),
    })),
    service: service ? [{ name: service.name, method: methods }] : [],
  })
  const findDependency = (name: string): DescFile | undefined => wellKnownFiles.find(({ proto }) => proto.name === name)
  return createFileRegistry(proto, findDependency).getFile(proto.name)!
}
