// The fields of each message of the gRPC binding, as `[label] type name = number`, separated by semicolons. Names are
// those of ProtoJSON. No message has more than one oneof, so the label `oneof` marks its members.

export type FieldsByMessage = Record<string, string>

const sharedFields: FieldsByMessage = {
  Task: `string id = 1; string contextId = 2; TaskStatus status = 3; repeated Artifact artifacts = 4;
    repeated Message history = 5; Struct metadata = 6`,
  TaskStatus: 'TaskState state = 1; Message message = 2; Timestamp timestamp = 3',
  TaskArtifactUpdateEvent: `string taskId = 1; string contextId = 2; Artifact artifact = 3; bool append = 4;
    bool lastChunk = 5; Struct metadata = 6`,
  SendMessageResponse: 'oneof Task task = 1; oneof Message message = 2',
  StreamResponse: `oneof Task task = 1; oneof Message message = 2; oneof TaskStatusUpdateEvent statusUpdate = 3;
    oneof TaskArtifactUpdateEvent artifactUpdate = 4`,

  AgentProvider: 'string url = 1; string organization = 2',
  AgentExtension: 'string uri = 1; string description = 2; bool required = 3; Struct params = 4',
  AgentCardSignature: 'string protected = 1; string signature = 2; Struct header = 3',
  StringList: 'repeated string list = 1',
  SecurityRequirement: 'map StringList schemes = 1',
  SecurityScheme: `oneof APIKeySecurityScheme apiKeySecurityScheme = 1;
    oneof HTTPAuthSecurityScheme httpAuthSecurityScheme = 2; oneof OAuth2SecurityScheme oauth2SecurityScheme = 3;
    oneof OpenIdConnectSecurityScheme openIdConnectSecurityScheme = 4;
    oneof MutualTlsSecurityScheme mtlsSecurityScheme = 5`,
  APIKeySecurityScheme: 'string description = 1; string location = 2; string name = 3',
  HTTPAuthSecurityScheme: 'string description = 1; string scheme = 2; string bearerFormat = 3',
  OAuth2SecurityScheme: 'string description = 1; OAuthFlows flows = 2; string oauth2MetadataUrl = 3',
  OpenIdConnectSecurityScheme: 'string description = 1; string openIdConnectUrl = 2',
  MutualTlsSecurityScheme: 'string description = 1',
  // 0.3 has no `deviceCode` and no `pkceRequired`. Only servers send these messages, so one definition reads both.
  OAuthFlows: `oneof AuthorizationCodeOAuthFlow authorizationCode = 1;
    oneof ClientCredentialsOAuthFlow clientCredentials = 2; oneof ImplicitOAuthFlow implicit = 3;
    oneof PasswordOAuthFlow password = 4; oneof DeviceCodeOAuthFlow deviceCode = 5`,
  AuthorizationCodeOAuthFlow: `string authorizationUrl = 1; string tokenUrl = 2; string refreshUrl = 3;
    map string scopes = 4; bool pkceRequired = 5`,
  ClientCredentialsOAuthFlow: 'string tokenUrl = 1; string refreshUrl = 2; map string scopes = 3',
  ImplicitOAuthFlow: 'string authorizationUrl = 1; string refreshUrl = 2; map string scopes = 3',
  PasswordOAuthFlow: 'string tokenUrl = 1; string refreshUrl = 2; map string scopes = 3',
  DeviceCodeOAuthFlow: `string deviceAuthorizationUrl = 1; string tokenUrl = 2; string refreshUrl = 3;
    map string scopes = 4`,
}

const messageFields = `string messageId = 1; string contextId = 2; string taskId = 3; Role role = 4;
  Struct metadata = 6; repeated string extensions = 7`
const cardFields = `string name = 1; string description = 2; AgentProvider provider = 4; string version = 5;
  AgentCapabilities capabilities = 7; map SecurityScheme securitySchemes = 8; repeated string defaultInputModes = 10;
  repeated string defaultOutputModes = 11; repeated AgentSkill skills = 12`
const skillFields = `string id = 1; string name = 2; string description = 3; repeated string tags = 4;
  repeated string examples = 5; repeated string inputModes = 6; repeated string outputModes = 7`

/** Protocol 1.0. */
export const currentFields: FieldsByMessage = {
  ...sharedFields,
  Part: `oneof string text = 1; oneof bytes raw = 2; oneof string url = 3; oneof Value data = 4; Struct metadata = 5;
    string filename = 6; string mediaType = 7`,
  Message: `${messageFields}; repeated Part parts = 5; repeated string referenceTaskIds = 8`,
  Artifact: `string artifactId = 1; string name = 2; string description = 3; repeated Part parts = 4;
    Struct metadata = 5; repeated string extensions = 6`,
  TaskStatusUpdateEvent: 'string taskId = 1; string contextId = 2; TaskStatus status = 3; Struct metadata = 4',
  AuthenticationInfo: 'string scheme = 1; string credentials = 2',
  TaskPushNotificationConfig: `string tenant = 1; string id = 2; string taskId = 3; string url = 4; string token = 5;
    AuthenticationInfo authentication = 6`,

  SendMessageConfiguration: `repeated string acceptedOutputModes = 1;
    TaskPushNotificationConfig taskPushNotificationConfig = 2; optional int32 historyLength = 3;
    bool returnImmediately = 4`,
  SendMessageRequest: `string tenant = 1; Message message = 2; SendMessageConfiguration configuration = 3;
    Struct metadata = 4`,
  GetTaskRequest: 'string tenant = 1; string id = 2; optional int32 historyLength = 3',
  ListTasksRequest: `string tenant = 1; string contextId = 2; TaskState status = 3; optional int32 pageSize = 4;
    string pageToken = 5; optional int32 historyLength = 6; Timestamp statusTimestampAfter = 7;
    optional bool includeArtifacts = 8`,
  ListTasksResponse: 'repeated Task tasks = 1; string nextPageToken = 2; int32 pageSize = 3; int32 totalSize = 4',
  CancelTaskRequest: 'string tenant = 1; string id = 2; Struct metadata = 3',
  SubscribeToTaskRequest: 'string tenant = 1; string id = 2',
  GetTaskPushNotificationConfigRequest: 'string tenant = 1; string taskId = 2; string id = 3',
  DeleteTaskPushNotificationConfigRequest: 'string tenant = 1; string taskId = 2; string id = 3',
  ListTaskPushNotificationConfigsRequest: `string taskId = 1; int32 pageSize = 2; string pageToken = 3;
    string tenant = 4`,
  ListTaskPushNotificationConfigsResponse: 'repeated TaskPushNotificationConfig configs = 1; string nextPageToken = 2',
  GetExtendedAgentCardRequest: 'string tenant = 1',

  AgentCard: `${cardFields}; repeated AgentInterface supportedInterfaces = 3; optional string documentationUrl = 6;
    repeated SecurityRequirement securityRequirements = 9; repeated AgentCardSignature signatures = 13;
    optional string iconUrl = 14`,
  AgentInterface: 'string url = 1; string protocolBinding = 2; string tenant = 3; string protocolVersion = 4',
  AgentCapabilities: `optional bool streaming = 1; optional bool pushNotifications = 2;
    repeated AgentExtension extensions = 3; optional bool extendedAgentCard = 4`,
  AgentSkill: `${skillFields}; repeated SecurityRequirement securityRequirements = 8`,
}

/** Protocol 0.3, and the fields that its official SDKs add: `Part.metadata`, `FilePart.name` and `iconUrl`. */
export const legacyFields: FieldsByMessage = {
  ...sharedFields,
  Part: 'oneof string text = 1; oneof FilePart file = 2; oneof DataPart data = 3; Struct metadata = 4',
  FilePart: 'oneof string fileWithUri = 1; oneof bytes fileWithBytes = 2; string mimeType = 3; string name = 4',
  DataPart: 'Struct data = 1',
  Message: `${messageFields}; repeated Part content = 5`,
  Artifact: `string artifactId = 1; string name = 3; string description = 4; repeated Part parts = 5;
    Struct metadata = 6; repeated string extensions = 7`,
  TaskStatusUpdateEvent: `string taskId = 1; string contextId = 2; TaskStatus status = 3; bool final = 4;
    Struct metadata = 5`,
  AuthenticationInfo: 'repeated string schemes = 1; string credentials = 2',
  PushNotificationConfig: 'string id = 1; string url = 2; string token = 3; AuthenticationInfo authentication = 4',
  TaskPushNotificationConfig: 'string name = 1; PushNotificationConfig pushNotificationConfig = 2',

  SendMessageConfiguration: `repeated string acceptedOutputModes = 1; PushNotificationConfig pushNotification = 2;
    int32 historyLength = 3; bool blocking = 4`,
  SendMessageRequest: 'Message message = 1; SendMessageConfiguration configuration = 2; Struct metadata = 3',
  GetTaskRequest: 'string name = 1; int32 historyLength = 2',
  CancelTaskRequest: 'string name = 1',
  TaskSubscriptionRequest: 'string name = 1',
  CreateTaskPushNotificationConfigRequest: `string parent = 1; string configId = 2;
    TaskPushNotificationConfig config = 3`,
  GetTaskPushNotificationConfigRequest: 'string name = 1',
  DeleteTaskPushNotificationConfigRequest: 'string name = 1',
  ListTaskPushNotificationConfigRequest: 'string parent = 1; int32 pageSize = 2; string pageToken = 3',
  ListTaskPushNotificationConfigResponse: 'repeated TaskPushNotificationConfig configs = 1; string nextPageToken = 2',
  GetAgentCardRequest: '',

  AgentCard: `${cardFields}; string url = 3; string documentationUrl = 6; repeated SecurityRequirement security = 9;
    bool supportsAuthenticatedExtendedCard = 13; string preferredTransport = 14;
    repeated AgentInterface additionalInterfaces = 15; string protocolVersion = 16;
    repeated AgentCardSignature signatures = 17; string iconUrl = 18`,
  AgentInterface: 'string url = 1; string transport = 2',
  AgentCapabilities: 'bool streaming = 1; bool pushNotifications = 2; repeated AgentExtension extensions = 3',
  AgentSkill: `${skillFields}; repeated SecurityRequirement security = 8`,
}
