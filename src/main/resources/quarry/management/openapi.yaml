openapi: 3.1.0
info:
  title: Quarry's HTTP API
  version: 4.2.5
  description: >-
    The HTTP API of the RabbitMQ with this version, and what Quarry adds to it. x-user-tag is the weakest tag that may
    call an operation. Every name in a path is percent-encoded, so the vhost / is %2F.
servers: [{url: /api}]
security: [{basic: []}, {session: [], sessionHeader: []}]

paths:
  /overview:
    get:
      tags: [Broker]
      summary: Versions, totals, rates and listeners. Without the tag monitoring, the totals are those of the caller's vhosts
      x-user-tag: management
      parameters: &statistics
        - $ref: '#/components/parameters/columns'
        - $ref: '#/components/parameters/lengths_age'
        - $ref: '#/components/parameters/lengths_incr'
        - $ref: '#/components/parameters/msg_rates_age'
        - $ref: '#/components/parameters/msg_rates_incr'
        - $ref: '#/components/parameters/disable_stats'
        - $ref: '#/components/parameters/enable_queue_totals'
      responses:
        '200': {$ref: '#/components/responses/Overview'}
        default: {$ref: '#/components/responses/Error'}
  /cluster-name:
    get:
      tags: [Broker]
      summary: The cluster's name
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Name'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Broker]
      summary: Rename the cluster
      x-user-tag: administrator
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Name'}}}}
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /nodes:
    get:
      tags: [Broker]
      summary: List nodes
      x-user-tag: monitoring
      parameters: &list
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/page_size'
        - $ref: '#/components/parameters/name-filter'
        - $ref: '#/components/parameters/name_in'
        - $ref: '#/components/parameters/use_regex'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/sort_reverse'
        - $ref: '#/components/parameters/columns'
      responses:
        '200': {$ref: '#/components/responses/NodeList'}
        default: {$ref: '#/components/responses/Error'}
  /nodes/{name}:
    parameters: [{$ref: '#/components/parameters/name'}]
    get:
      tags: [Broker]
      summary: One node
      x-user-tag: monitoring
      responses:
        '200': {$ref: '#/components/responses/Node'}
        default: {$ref: '#/components/responses/Error'}
  /cluster:
    get:
      tags: [Cluster]
      summary: The nodes and the replication groups. A single node has an empty id and address, and no groups
      x-user-tag: monitoring
      responses:
        '200':
          description: Group 0 holds the definitions, and the others hold queues
          content:
            application/json:
              schema:
                type: object
                properties:
                  cluster_id: {type: string}
                  members:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        address: {type: string}
                        running: {type: boolean}
                        drained: {type: boolean}
                  groups:
                    type: array
                    items:
                      type: object
                      properties:
                        id: {type: integer}
                        leader: {type: [string, 'null']}
                        term: {type: integer}
                        replicas: {type: array, items: {type: string}}
                        current: {type: array, items: {type: string}, description: The replicas that run and keep up}
                        log_bytes: {type: integer}
        default: {$ref: '#/components/responses/Error'}
  /cluster/nodes:
    post:
      tags: [Cluster]
      summary: Add a running node whose data folder is empty. It answers when the node holds its groups
      x-user-tag: administrator
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name, address]
              properties:
                name: {type: string}
                address: {type: string, description: The host and port on which it listens for other nodes}
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /cluster/nodes/{name}:
    parameters: [{$ref: '#/components/parameters/name'}]
    delete:
      tags: [Cluster]
      summary: Remove a node, which then stops if it runs
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /cluster/nodes/{name}/drain:
    parameters: [{$ref: '#/components/parameters/name'}]
    put:
      tags: [Cluster]
      summary: Have a node hand its groups over, close its connections and take no new ones
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Cluster]
      summary: Put a drained node back into service
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /cluster/nodes/{name}/can-stop:
    parameters: [{$ref: '#/components/parameters/name'}]
    get:
      tags: [Cluster]
      summary: Every group keeps its majority without the node
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /feature-flags:
    get:
      tags: [Broker]
      summary: List feature flags, which are all enabled
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/FeatureList'}
        default: {$ref: '#/components/responses/Error'}
  /feature-flags/{name}/enable:
    parameters: [{$ref: '#/components/parameters/name'}]
    put:
      tags: [Broker]
      summary: Succeeds for a flag that exists
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /deprecated-features:
    get:
      tags: [Broker]
      summary: List what RabbitMQ deprecates and Quarry permits
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/FeatureList'}
        default: {$ref: '#/components/responses/Error'}
  /deprecated-features/used:
    get:
      tags: [Broker]
      summary: List the deprecated features that are in use
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/FeatureList'}
        default: {$ref: '#/components/responses/Error'}
  /extensions:
    get:
      tags: [Broker]
      summary: An empty list, since there are no plugins
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/NameList'}
        default: {$ref: '#/components/responses/Error'}
  /openapi.yaml:
    get:
      tags: [Broker]
      summary: This document
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Yaml'}
        default: {$ref: '#/components/responses/Error'}
  /shovels:
    get:
      tags: [Broker]
      summary: Refused, since shovels are not supported
      x-user-tag: management
      responses:
        '400': {$ref: '#/components/responses/Error'}
        default: {$ref: '#/components/responses/Error'}
  /shovels/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Broker]
      summary: Refused, since shovels are not supported
      x-user-tag: management
      responses:
        '400': {$ref: '#/components/responses/Error'}
        default: {$ref: '#/components/responses/Error'}
  /federation-links:
    get:
      tags: [Broker]
      summary: Refused, since federation is not supported
      x-user-tag: management
      responses:
        '400': {$ref: '#/components/responses/Error'}
        default: {$ref: '#/components/responses/Error'}
  /federation-links/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Broker]
      summary: Refused, since federation is not supported
      x-user-tag: management
      responses:
        '400': {$ref: '#/components/responses/Error'}
        default: {$ref: '#/components/responses/Error'}
  /vhosts:
    get:
      tags: [Vhosts]
      summary: List vhosts
      x-user-tag: management
      parameters: &listWithStatistics
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/page_size'
        - $ref: '#/components/parameters/name-filter'
        - $ref: '#/components/parameters/name_in'
        - $ref: '#/components/parameters/use_regex'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/sort_reverse'
        - $ref: '#/components/parameters/columns'
        - $ref: '#/components/parameters/lengths_age'
        - $ref: '#/components/parameters/lengths_incr'
        - $ref: '#/components/parameters/msg_rates_age'
        - $ref: '#/components/parameters/msg_rates_incr'
        - $ref: '#/components/parameters/disable_stats'
        - $ref: '#/components/parameters/enable_queue_totals'
      responses:
        '200': {$ref: '#/components/responses/VhostList'}
        default: {$ref: '#/components/responses/Error'}
  /vhosts/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Vhosts]
      summary: One vhost
      x-user-tag: administrator
      parameters: *statistics
      responses:
        '200': {$ref: '#/components/responses/Vhost'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Vhosts]
      summary: Create or change a vhost. Its creator gets all permissions in it
      x-user-tag: administrator
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Vhost'}}}}
      responses:
        '201': {$ref: '#/components/responses/Created'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Vhosts]
      summary: Delete a vhost with all that is in it
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /vhost-limits:
    get:
      tags: [Vhosts]
      summary: List the limits of vhosts
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/LimitsList'}
        default: {$ref: '#/components/responses/Error'}
  /vhost-limits/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Vhosts]
      summary: The limits of one vhost
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/LimitsList'}
        default: {$ref: '#/components/responses/Error'}
  /vhost-limits/{vhost}/{limit}:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/limit'}]
    put:
      tags: [Vhosts]
      summary: Set max-connections or max-queues
      x-user-tag: administrator
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Limit'}}}}
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Vhosts]
      summary: Lift a limit
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /whoami:
    get:
      tags: [Users]
      summary: The caller
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/User'}
        default: {$ref: '#/components/responses/Error'}
  /session:
    post:
      tags: [Users]
      summary: Log a browser in for eight hours, by a cookie
      x-user-tag: management
      security: [{basic: []}]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Users]
      summary: End the cookie's session, on all nodes
      x-user-tag: management
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /users:
    get:
      tags: [Users]
      summary: List users
      x-user-tag: administrator
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/UserList'}
        default: {$ref: '#/components/responses/Error'}
  /users/without-permissions:
    get:
      tags: [Users]
      summary: List the users who can enter no vhost
      x-user-tag: administrator
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/UserList'}
        default: {$ref: '#/components/responses/Error'}
  /users/bulk-delete:
    post:
      tags: [Users]
      summary: Delete several users
      x-user-tag: administrator
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/UserNames'}}}}
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /users/{user}:
    parameters: [{$ref: '#/components/parameters/user'}]
    get:
      tags: [Users]
      summary: One user
      x-user-tag: administrator
      responses:
        '200': {$ref: '#/components/responses/User'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Users]
      summary: Create or change a user. Without a password or a hash, the user has none afterwards
      x-user-tag: administrator
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/User'}}}}
      responses:
        '201': {$ref: '#/components/responses/Created'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Users]
      summary: Delete a user, and close the user's connections
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /auth/hash_password/{password}:
    parameters: [{$ref: '#/components/parameters/password'}]
    get:
      tags: [Users]
      summary: Hash a password
      x-user-tag: administrator
      responses:
        '200': {$ref: '#/components/responses/Hash'}
        default: {$ref: '#/components/responses/Error'}
  /user-limits:
    get:
      tags: [Users]
      summary: List the limits of users. Without the tag monitoring, only the caller's
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/LimitsList'}
        default: {$ref: '#/components/responses/Error'}
  /user-limits/{user}:
    parameters: [{$ref: '#/components/parameters/user'}]
    get:
      tags: [Users]
      summary: The limits of one user
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/LimitsList'}
        default: {$ref: '#/components/responses/Error'}
  /user-limits/{user}/{limit}:
    parameters: [{$ref: '#/components/parameters/user'}, {$ref: '#/components/parameters/limit'}]
    put:
      tags: [Users]
      summary: Set max-connections or max-channels
      x-user-tag: administrator
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Limit'}}}}
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Users]
      summary: Lift a limit
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /permissions:
    get:
      tags: [Permissions]
      summary: List permissions
      x-user-tag: administrator
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/PermissionList'}
        default: {$ref: '#/components/responses/Error'}
  /vhosts/{vhost}/permissions:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Permissions]
      summary: List the permissions in a vhost
      x-user-tag: administrator
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/PermissionList'}
        default: {$ref: '#/components/responses/Error'}
  /users/{user}/permissions:
    parameters: [{$ref: '#/components/parameters/user'}]
    get:
      tags: [Permissions]
      summary: List a user's permissions
      x-user-tag: administrator
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/PermissionList'}
        default: {$ref: '#/components/responses/Error'}
  /permissions/{vhost}/{user}:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/user'}]
    get:
      tags: [Permissions]
      summary: A user's permissions in a vhost
      x-user-tag: administrator
      responses:
        '200': {$ref: '#/components/responses/Permission'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Permissions]
      summary: Set them, with effect on open connections
      x-user-tag: administrator
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Permission'}}}}
      responses:
        '201': {$ref: '#/components/responses/Created'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Permissions]
      summary: Take them away, and close the user's connections to the vhost
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /topic-permissions:
    get:
      tags: [Permissions]
      summary: List topic permissions
      x-user-tag: administrator
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/TopicPermissionList'}
        default: {$ref: '#/components/responses/Error'}
  /vhosts/{vhost}/topic-permissions:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Permissions]
      summary: List the topic permissions in a vhost
      x-user-tag: administrator
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/TopicPermissionList'}
        default: {$ref: '#/components/responses/Error'}
  /users/{user}/topic-permissions:
    parameters: [{$ref: '#/components/parameters/user'}]
    get:
      tags: [Permissions]
      summary: List a user's topic permissions
      x-user-tag: administrator
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/TopicPermissionList'}
        default: {$ref: '#/components/responses/Error'}
  /topic-permissions/{vhost}/{user}:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/user'}]
    get:
      tags: [Permissions]
      summary: List a user's topic permissions in a vhost
      x-user-tag: administrator
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/TopicPermissionList'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Permissions]
      summary: Set those for one exchange
      x-user-tag: administrator
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/TopicPermission'}}}}
      responses:
        '201': {$ref: '#/components/responses/Created'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Permissions]
      summary: Delete those for all exchanges
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /topic-permissions/{vhost}/{user}/{exchange}:
    parameters:
      - $ref: '#/components/parameters/vhost'
      - $ref: '#/components/parameters/user'
      - $ref: '#/components/parameters/exchange'
    delete:
      tags: [Permissions]
      summary: Delete those for one exchange
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /policies:
    get:
      tags: [Policies]
      summary: List policies
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/PolicyList'}
        default: {$ref: '#/components/responses/Error'}
  /policies/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Policies]
      summary: List a vhost's policies
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/PolicyList'}
        default: {$ref: '#/components/responses/Error'}
  /policies/{vhost}/{name}:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    get:
      tags: [Policies]
      summary: One policy
      x-user-tag: policymaker
      responses:
        '200': {$ref: '#/components/responses/Policy'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Policies]
      summary: Create or change a policy
      x-user-tag: policymaker
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Policy'}}}}
      responses:
        '201': {$ref: '#/components/responses/Created'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Policies]
      summary: Delete a policy
      x-user-tag: policymaker
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /operator-policies:
    get:
      tags: [Policies]
      summary: List operator policies
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/PolicyList'}
        default: {$ref: '#/components/responses/Error'}
  /operator-policies/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Policies]
      summary: List a vhost's operator policies
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/PolicyList'}
        default: {$ref: '#/components/responses/Error'}
  /operator-policies/{vhost}/{name}:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    get:
      tags: [Policies]
      summary: One operator policy
      x-user-tag: administrator
      responses:
        '200': {$ref: '#/components/responses/Policy'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Policies]
      summary: Create or change an operator policy
      x-user-tag: administrator
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Policy'}}}}
      responses:
        '201': {$ref: '#/components/responses/Created'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Policies]
      summary: Delete an operator policy
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /parameters:
    get:
      tags: [Parameters]
      summary: List parameters, whose components are vhost-limits and operator_policy
      x-user-tag: policymaker
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/ParameterList'}
        default: {$ref: '#/components/responses/Error'}
  /parameters/{component}:
    parameters: [{$ref: '#/components/parameters/component'}]
    get:
      tags: [Parameters]
      summary: List a component's parameters
      x-user-tag: policymaker
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/ParameterList'}
        default: {$ref: '#/components/responses/Error'}
  /parameters/{component}/{vhost}:
    parameters: [{$ref: '#/components/parameters/component'}, {$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Parameters]
      summary: List a component's parameters in a vhost
      x-user-tag: policymaker
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/ParameterList'}
        default: {$ref: '#/components/responses/Error'}
  /parameters/{component}/{vhost}/{name}:
    parameters:
      - $ref: '#/components/parameters/component'
      - $ref: '#/components/parameters/vhost'
      - $ref: '#/components/parameters/name'
    get:
      tags: [Parameters]
      summary: One parameter
      x-user-tag: policymaker
      responses:
        '200': {$ref: '#/components/responses/Parameter'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Parameters]
      summary: Set a parameter. Shovels and federation are refused
      x-user-tag: administrator
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Parameter'}}}}
      responses:
        '201': {$ref: '#/components/responses/Created'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Parameters]
      summary: Delete a parameter
      x-user-tag: administrator
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /global-parameters:
    get:
      tags: [Parameters]
      summary: List global parameters
      x-user-tag: policymaker
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/ParameterList'}
        default: {$ref: '#/components/responses/Error'}
  /global-parameters/{name}:
    parameters: [{$ref: '#/components/parameters/name'}]
    get:
      tags: [Parameters]
      summary: One global parameter
      x-user-tag: policymaker
      responses:
        '200': {$ref: '#/components/responses/Parameter'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Parameters]
      summary: Set a global parameter
      x-user-tag: policymaker
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Parameter'}}}}
      responses:
        '201': {$ref: '#/components/responses/Created'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Parameters]
      summary: Delete a global parameter
      x-user-tag: policymaker
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /exchanges:
    get:
      tags: [Exchanges]
      summary: List exchanges
      x-user-tag: management
      parameters: *listWithStatistics
      responses:
        '200': {$ref: '#/components/responses/ExchangeList'}
        default: {$ref: '#/components/responses/Error'}
  /exchanges/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Exchanges]
      summary: List a vhost's exchanges
      x-user-tag: management
      parameters: *listWithStatistics
      responses:
        '200': {$ref: '#/components/responses/ExchangeList'}
        default: {$ref: '#/components/responses/Error'}
  /exchanges/{vhost}/{name}:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    get:
      tags: [Exchanges]
      summary: One exchange. The default exchange is called amq.default
      x-user-tag: management
      parameters: *statistics
      responses:
        '200': {$ref: '#/components/responses/Exchange'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Exchanges]
      summary: Declare an exchange
      x-user-tag: management
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Exchange'}}}}
      responses:
        '201': {$ref: '#/components/responses/Created'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Exchanges]
      summary: Delete an exchange
      x-user-tag: management
      parameters:
        - $ref: '#/components/parameters/if-unused'
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /exchanges/{vhost}/{name}/publish:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    post:
      tags: [Exchanges]
      summary: Publish a message, and answer after its confirm
      x-user-tag: management
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Publication'}}}}
      responses:
        '200': {$ref: '#/components/responses/Routed'}
        default: {$ref: '#/components/responses/Error'}
  /exchanges/{vhost}/{name}/explain:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    post:
      tags: [Exchanges]
      summary: Tell where a message would go, without publishing it
      x-user-tag: management
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Address'}}}}
      responses:
        '200': {$ref: '#/components/responses/Explanation'}
        default: {$ref: '#/components/responses/Error'}
  /topology/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Exchanges]
      summary: The ways that messages can take, up to 150 links of them
      x-user-tag: management
      parameters:
        - {name: exchange, in: query, schema: {type: string}, description: Only what leads to or from this exchange}
        - {name: queue, in: query, schema: {type: string}, description: Only what leads to or from this queue}
      responses:
        '200':
          description: The answer
          content: {application/json: {schema: {$ref: '#/components/schemas/Topology'}}}
        default: {$ref: '#/components/responses/Error'}
  /live-traces/{vhost}/{name}:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    post:
      tags: [Exchanges]
      summary: Start a trace of the caller's, or collect what it saw since the last call. It ends 10 s after that
      description: Needs read on amq.rabbitmq.trace, and the tag administrator unless the vhost has tracing on.
      x-user-tag: management
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/TraceFilter'}}}}
      responses:
        '200':
          description: The answer
          content: {application/json: {schema: {$ref: '#/components/schemas/Traced'}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Exchanges]
      summary: End a trace now. Needs the same rights
      x-user-tag: management
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /queues:
    get:
      tags: [Queues]
      summary: List queues
      x-user-tag: management
      parameters: *listWithStatistics
      responses:
        '200': {$ref: '#/components/responses/QueueList'}
        default: {$ref: '#/components/responses/Error'}
  /queues/detailed:
    get:
      tags: [Queues]
      summary: The same list
      x-user-tag: management
      parameters: *listWithStatistics
      responses:
        '200': {$ref: '#/components/responses/QueueList'}
        default: {$ref: '#/components/responses/Error'}
  /queues/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Queues]
      summary: List a vhost's queues
      x-user-tag: management
      parameters: *listWithStatistics
      responses:
        '200': {$ref: '#/components/responses/QueueList'}
        default: {$ref: '#/components/responses/Error'}
  /queues/{vhost}/{name}:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    get:
      tags: [Queues]
      summary: One queue, with its consumers
      x-user-tag: management
      parameters: *statistics
      responses:
        '200': {$ref: '#/components/responses/Queue'}
        default: {$ref: '#/components/responses/Error'}
    put:
      tags: [Queues]
      summary: Declare a queue
      x-user-tag: management
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Queue'}}}}
      responses:
        '201': {$ref: '#/components/responses/Created'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Queues]
      summary: Delete a queue
      x-user-tag: management
      parameters:
        - $ref: '#/components/parameters/if-empty'
        - $ref: '#/components/parameters/if-unused'
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /queues/{vhost}/{name}/contents:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    delete:
      tags: [Queues]
      summary: Purge a queue
      x-user-tag: management
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /queues/{vhost}/{name}/get:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    post:
      tags: [Queues]
      summary: Get messages. None is removed before the whole answer is written
      x-user-tag: management
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Get'}}}}
      responses:
        '200': {$ref: '#/components/responses/MessageList'}
        default: {$ref: '#/components/responses/Error'}
  /queues/{vhost}/{name}/messages:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    get:
      tags: [Queues]
      summary: Browse messages without consuming or marking them
      x-user-tag: management
      parameters:
        - $ref: '#/components/parameters/count'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/truncate'
        - $ref: '#/components/parameters/encoding'
      responses:
        '200': {$ref: '#/components/responses/MessagePage'}
        default: {$ref: '#/components/responses/Error'}
  /queues/{vhost}/{name}/move:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    post:
      tags: [Queues]
      summary: Move messages to another queue
      x-user-tag: management
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Move'}}}}
      responses:
        '200': {$ref: '#/components/responses/Moved'}
        default: {$ref: '#/components/responses/Error'}
  /queues/{vhost}/{name}/redrive:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    post:
      tags: [Queues]
      summary: Move dead letters back to the queues that they came from
      x-user-tag: management
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Redrive'}}}}
      responses:
        '200': {$ref: '#/components/responses/Moved'}
        default: {$ref: '#/components/responses/Error'}
  /queues/{vhost}/{name}/pause:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    put:
      tags: [Queues]
      summary: Pause deliveries
      x-user-tag: management
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Queues]
      summary: Resume deliveries
      x-user-tag: management
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /bindings:
    parameters: [{$ref: '#/components/parameters/skip_default'}]
    get:
      tags: [Bindings]
      summary: List bindings
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/BindingList'}
        default: {$ref: '#/components/responses/Error'}
  /bindings/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/skip_default'}]
    get:
      tags: [Bindings]
      summary: List a vhost's bindings
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/BindingList'}
        default: {$ref: '#/components/responses/Error'}
  /exchanges/{vhost}/{name}/bindings/source:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    get:
      tags: [Bindings]
      summary: List the bindings from an exchange
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/BindingList'}
        default: {$ref: '#/components/responses/Error'}
  /exchanges/{vhost}/{name}/bindings/destination:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    get:
      tags: [Bindings]
      summary: List the bindings to an exchange
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/BindingList'}
        default: {$ref: '#/components/responses/Error'}
  /queues/{vhost}/{name}/bindings:
    parameters: [{$ref: '#/components/parameters/vhost'}, {$ref: '#/components/parameters/name'}]
    get:
      tags: [Bindings]
      summary: List the bindings to a queue
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/BindingList'}
        default: {$ref: '#/components/responses/Error'}
  /bindings/{vhost}/e/{source}/{type}/{destination}:
    parameters:
      - $ref: '#/components/parameters/vhost'
      - $ref: '#/components/parameters/source'
      - $ref: '#/components/parameters/type'
      - $ref: '#/components/parameters/destination'
    get:
      tags: [Bindings]
      summary: List the bindings between two ends
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/BindingList'}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Bindings]
      summary: Bind
      x-user-tag: management
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Binding'}}}}
      responses:
        '201': {$ref: '#/components/responses/Bound'}
        default: {$ref: '#/components/responses/Error'}
  /bindings/{vhost}/e/{source}/{type}/{destination}/{key}:
    parameters:
      - $ref: '#/components/parameters/vhost'
      - $ref: '#/components/parameters/source'
      - $ref: '#/components/parameters/type'
      - $ref: '#/components/parameters/destination'
      - $ref: '#/components/parameters/key'
    get:
      tags: [Bindings]
      summary: One binding, by its properties_key
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Binding'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Bindings]
      summary: Unbind
      x-user-tag: management
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /connections:
    get:
      tags: [Clients]
      summary: List connections. Without the tag monitoring, only the caller's
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/ConnectionList'}
        default: {$ref: '#/components/responses/Error'}
  /vhosts/{vhost}/connections:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Clients]
      summary: List the connections to a vhost
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/ConnectionList'}
        default: {$ref: '#/components/responses/Error'}
  /connections/{name}:
    parameters: [{$ref: '#/components/parameters/name'}]
    get:
      tags: [Clients]
      summary: One connection. Another user's needs the tag monitoring
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Connection'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Clients]
      summary: Close a connection. Another user's needs the tag administrator
      x-user-tag: management
      parameters:
        - $ref: '#/components/parameters/X-Reason'
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /connections/username/{user}:
    parameters: [{$ref: '#/components/parameters/user'}]
    get:
      tags: [Clients]
      summary: List a user's connections. Another user's need the tag monitoring
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/ConnectionList'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      tags: [Clients]
      summary: Close a user's connections. Another user's need the tag administrator
      x-user-tag: management
      parameters:
        - $ref: '#/components/parameters/X-Reason'
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /channels:
    get:
      tags: [Clients]
      summary: List channels. Without the tag monitoring, only the caller's
      x-user-tag: management
      parameters: *listWithStatistics
      responses:
        '200': {$ref: '#/components/responses/ChannelList'}
        default: {$ref: '#/components/responses/Error'}
  /vhosts/{vhost}/channels:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Clients]
      summary: List the channels in a vhost
      x-user-tag: management
      parameters: *listWithStatistics
      responses:
        '200': {$ref: '#/components/responses/ChannelList'}
        default: {$ref: '#/components/responses/Error'}
  /connections/{name}/channels:
    parameters: [{$ref: '#/components/parameters/name'}]
    get:
      tags: [Clients]
      summary: List a connection's channels
      x-user-tag: management
      parameters: *listWithStatistics
      responses:
        '200': {$ref: '#/components/responses/ChannelList'}
        default: {$ref: '#/components/responses/Error'}
  /channels/{name}:
    parameters: [{$ref: '#/components/parameters/name'}]
    get:
      tags: [Clients]
      summary: One channel, with its consumers
      x-user-tag: management
      parameters: *statistics
      responses:
        '200': {$ref: '#/components/responses/Channel'}
        default: {$ref: '#/components/responses/Error'}
  /consumers:
    get:
      tags: [Clients]
      summary: List consumers
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/ConsumerList'}
        default: {$ref: '#/components/responses/Error'}
  /consumers/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Clients]
      summary: List a vhost's consumers
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/ConsumerList'}
        default: {$ref: '#/components/responses/Error'}
  /definitions:
    get:
      tags: [Definitions]
      summary: Export all definitions
      x-user-tag: administrator
      parameters:
        - $ref: '#/components/parameters/download'
      responses:
        '200': {$ref: '#/components/responses/Definitions'}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Definitions]
      summary: Import definitions, all or nothing
      x-user-tag: administrator
      parameters:
        - $ref: '#/components/parameters/dry_run'
        - $ref: '#/components/parameters/skip_unsupported'
      requestBody: {$ref: '#/components/requestBodies/Definitions'}
      responses:
        '200': {$ref: '#/components/responses/ImportReport'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /definitions/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Definitions]
      summary: Export a vhost's definitions
      x-user-tag: administrator
      parameters:
        - $ref: '#/components/parameters/download'
      responses:
        '200': {$ref: '#/components/responses/Definitions'}
        default: {$ref: '#/components/responses/Error'}
    post:
      tags: [Definitions]
      summary: Import definitions into a vhost, all or nothing
      x-user-tag: administrator
      parameters:
        - $ref: '#/components/parameters/dry_run'
        - $ref: '#/components/parameters/skip_unsupported'
      requestBody: {$ref: '#/components/requestBodies/Definitions'}
      responses:
        '200': {$ref: '#/components/responses/ImportReport'}
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Error'}
  /backup:
    get:
      tags: [Definitions]
      summary: Download a backup of this node
      x-user-tag: administrator
      responses:
        '200': {$ref: '#/components/responses/Archive'}
        default: {$ref: '#/components/responses/Error'}
  /health/checks/alarms:
    get:
      tags: [Health]
      summary: No node has an alarm
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /health/checks/local-alarms:
    get:
      tags: [Health]
      summary: This node has no alarm
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /health/checks/port-listener/{port}:
    parameters: [{$ref: '#/components/parameters/port'}]
    get:
      tags: [Health]
      summary: This node listens on a port
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /health/checks/protocol-listener/{protocols}:
    parameters: [{$ref: '#/components/parameters/protocols'}]
    get:
      tags: [Health]
      summary: This node listens for all of these protocols, separated by commas
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /health/checks/certificate-expiration/{within}/{unit}:
    parameters: [{$ref: '#/components/parameters/within'}, {$ref: '#/components/parameters/unit'}]
    get:
      tags: [Health]
      summary: The certificate is valid for this many more days, weeks, months or years
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /health/checks/ready-to-serve-clients:
    get:
      tags: [Health]
      summary: This node listens for AMQP
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /health/checks/node-is-quorum-critical:
    get:
      tags: [Health]
      summary: Every group keeps its majority without this node
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /health/checks/is-in-service:
    get:
      tags: [Health]
      summary: This node has started, is in touch with its cluster, and is neither drained nor stopping
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /health/checks/virtual-hosts:
    get:
      tags: [Health]
      summary: All vhosts run, as they do on every node that is in service
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /health/checks/below-node-connection-limit:
    get:
      tags: [Health]
      summary: This node has file descriptors to spare
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /aliveness-test/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Health]
      summary: The caller can open a session in the vhost
      x-user-tag: management
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '503': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Error'}
  /doctor:
    get:
      tags: [Health]
      summary: Find what drops or strands messages
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/FindingList'}
        default: {$ref: '#/components/responses/Error'}
  /doctor/{vhost}:
    parameters: [{$ref: '#/components/parameters/vhost'}]
    get:
      tags: [Health]
      summary: Find what drops or strands messages in a vhost
      x-user-tag: management
      parameters: *list
      responses:
        '200': {$ref: '#/components/responses/FindingList'}
        default: {$ref: '#/components/responses/Error'}

components:
  securitySchemes:
    basic: {type: http, scheme: basic}
    session: {type: apiKey, in: cookie, name: quarry_session, description: The name ends in _PORT if the address has a port}
    sessionHeader: {type: apiKey, in: header, name: X-Quarry-Session, description: Any value. The cookie counts only with it}

  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}}
    vhost: {name: vhost, in: path, required: true, schema: {type: string}}
    limit: {name: limit, in: path, required: true, schema: {type: string}}
    user: {name: user, in: path, required: true, schema: {type: string}}
    password: {name: password, in: path, required: true, schema: {type: string}}
    exchange: {name: exchange, in: path, required: true, schema: {type: string}}
    component: {name: component, in: path, required: true, schema: {type: string}}
    source: {name: source, in: path, required: true, schema: {type: string}}
    type: {name: type, in: path, required: true, schema: {type: string, enum: [q, e]}}
    destination: {name: destination, in: path, required: true, schema: {type: string}}
    key: {name: key, in: path, required: true, schema: {type: string}}
    port: {name: port, in: path, required: true, schema: {type: string}}
    protocols: {name: protocols, in: path, required: true, schema: {type: string}}
    within: {name: within, in: path, required: true, schema: {type: string}}
    unit: {name: unit, in: path, required: true, schema: {type: string}}
    page:
      {name: page, in: query, schema: {type: integer}, description: From 1. Makes the answer a page}
    page_size:
      {name: page_size, in: query, schema: {type: integer}, description: Up to 500. 100 by default}
    name-filter:
      {name: name, in: query, schema: {type: string}, description: A part of the name in any case}
    name_in:
      {name: name_in, in: query, schema: {type: string}, description: Up to five fields to look for name in with commas between them}
    use_regex:
      {name: use_regex, in: query, schema: {type: boolean}, description: Take name for a regular expression}
    sort:
      {name: sort, in: query, schema: {type: string}, description: A field with dots between its levels}
    sort_reverse:
      {name: sort_reverse, in: query, schema: {type: boolean}, description: Reverse the order}
    columns:
      {name: columns, in: query, schema: {type: string}, description: The fields to return with commas between them}
    lengths_age:
      {name: lengths_age, in: query, schema: {type: integer}, description: How many seconds of queue lengths to sample}
    lengths_incr:
      {name: lengths_incr, in: query, schema: {type: integer}, description: The seconds between those samples}
    msg_rates_age:
      {name: msg_rates_age, in: query, schema: {type: integer}, description: How many seconds of message counts to sample}
    msg_rates_incr:
      {name: msg_rates_incr, in: query, schema: {type: integer}, description: The seconds between those samples}
    disable_stats:
      {name: disable_stats, in: query, schema: {type: boolean}, description: Leave counts and rates out}
    enable_queue_totals:
      {name: enable_queue_totals, in: query, schema: {type: boolean}, description: Keep the lengths despite disable_stats}
    if-empty:
      {name: if-empty, in: query, schema: {type: boolean}, description: Refuse if a message is ready}
    if-unused:
      {name: if-unused, in: query, schema: {type: boolean}, description: Refuse if there is a consumer or an outgoing binding}
    count:
      {name: count, in: query, schema: {type: integer}, description: Up to 1000. 20 by default}
    cursor:
      {name: cursor, in: query, schema: {type: string}, description: The last page's next_cursor}
    offset:
      {name: offset, in: query, schema: {type: integer}, description: How many messages to skip}
    truncate:
      {name: truncate, in: query, schema: {type: integer}, description: How many bytes of each payload to show}
    encoding:
      {name: encoding, in: query, schema: {type: string}, description: auto or base64}
    download:
      {name: download, in: query, schema: {type: string}, description: The file name for a browser to save it under}
    skip_default:
      {name: skip_default, in: query, schema: {type: boolean}, description: Leave out the default exchange's bindings}
    dry_run:
      {name: dry_run, in: query, schema: {type: boolean}, description: Only report what would change}
    skip_unsupported:
      {name: skip_unsupported, in: query, schema: {type: boolean}, description: Leave out what Quarry does not run}
    X-Reason:
      {name: X-Reason, in: header, schema: {type: string}, description: What the client is told}

  requestBodies:
    Definitions:
      content:
        application/json: {schema: {$ref: '#/components/schemas/Definitions'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Definitions'}}
        multipart/form-data: {schema: {properties: {file: {type: array, items: {type: string, format: binary}}}}}

  responses:
    Done: {description: Done}
    Created: {description: Created}
    Bound:
      description: Bound. Location ends in the binding's properties_key
      headers: {Location: {schema: {type: string}}}
    Yaml: {description: YAML, content: {application/yaml: {}}}
    Archive: {description: An archive for quarry restore, content: {application/zip: {}}}
    Definitions:
      description: JSON, or YAML if the request accepts that
      content:
        application/json: {schema: {$ref: '#/components/schemas/Definitions'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Definitions'}}
    Binding:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Binding'}}}
    BindingList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Binding'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Binding'}}}}]
    Channel:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Channel'}}}
    ChannelList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Channel'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Channel'}}}}]
    Connection:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Connection'}}}
    ConnectionList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Connection'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Connection'}}}}]
    ConsumerList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Consumer'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Consumer'}}}}]
    Error:
      description: A refusal
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
    Exchange:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Exchange'}}}
    ExchangeList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Exchange'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Exchange'}}}}]
    Explanation:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Explanation'}}}
    FeatureList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Feature'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Feature'}}}}]
    FindingList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Finding'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Finding'}}}}]
    Hash:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Hash'}}}
    Health:
      description: The outcome of the check
      content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}
    ImportReport:
      description: What changes, with dry_run or skip_unsupported
      content: {application/json: {schema: {$ref: '#/components/schemas/ImportReport'}}}
    LimitsList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Limits'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Limits'}}}}]
    MessageList:
      description: A list
      content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Message'}}}}
    MessagePage:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/MessagePage'}}}
    Moved:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Moved'}}}
    Name:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Name'}}}
    NameList:
      description: A list
      content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Name'}}}}
    Node:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Node'}}}
    NodeList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Node'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Node'}}}}]
    Overview:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Overview'}}}
    Parameter:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Parameter'}}}
    ParameterList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Parameter'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Parameter'}}}}]
    Permission:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Permission'}}}
    PermissionList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Permission'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Permission'}}}}]
    Policy:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Policy'}}}
    PolicyList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Policy'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Policy'}}}}]
    Queue:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Queue'}}}
    QueueList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Queue'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Queue'}}}}]
    Routed:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Routed'}}}
    TopicPermissionList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/TopicPermission'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/TopicPermission'}}}}]
    User:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/User'}}}
    UserList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/User'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/User'}}}}]
    Vhost:
      description: The answer
      content: {application/json: {schema: {$ref: '#/components/schemas/Vhost'}}}
    VhostList:
      description: A list, or a page of it
      content:
        application/json:
          schema:
            oneOf:
              - {type: array, items: {$ref: '#/components/schemas/Vhost'}}
              - allOf: [{$ref: '#/components/schemas/Page'}, {properties: {items: {type: array, items: {$ref: '#/components/schemas/Vhost'}}}}]

  schemas:
    Counts:
      description: Each count, such as publish, has its rate beside it, such as publish_details
      type: object
      additionalProperties: {oneOf: [{type: integer}, {$ref: '#/components/schemas/Details'}]}
    Error:
      type: object
      properties:
        error: {type: string}
        reason: {type: string}
    Health:
      type: object
      properties:
        status: {type: string, enum: [ok, failed]}
        reason: {type: string}
    Name:
      type: object
      properties:
        name: {type: string}
    Hash:
      type: object
      properties:
        ok: {type: string}
    Page:
      type: object
      properties:
        total_count: {type: integer}
        filtered_count: {type: integer}
        item_count: {type: integer}
        page: {type: integer}
        page_size: {type: integer}
        page_count: {type: integer}
    Details:
      type: object
      properties:
        rate: {type: number}
        avg: {type: number}
        avg_rate: {type: number}
        samples: {type: array, items: {$ref: '#/components/schemas/Sample'}}
    Sample:
      type: object
      properties:
        sample: {type: integer}
        timestamp: {type: integer}
    Feature:
      type: object
      properties:
        name: {type: string}
        desc: {type: string}
        state: {type: string}
    Overview:
      type: object
      properties:
        product_name: {type: string}
        product_version: {type: string}
        rabbitmq_version: {type: string}
        cluster_name: {type: string}
        node: {type: string}
        disable_stats: {type: boolean}
        object_totals: {type: object}
        queue_totals: {$ref: '#/components/schemas/Counts'}
        message_stats: {$ref: '#/components/schemas/Counts'}
        churn_rates: {$ref: '#/components/schemas/Counts'}
        listeners: {type: array, items: {type: object}}
        exchange_types: {type: array, items: {type: object}}
    Node:
      type: object
      properties:
        name: {type: string}
        running: {type: boolean}
        uptime: {type: integer}
        mem_used: {type: integer}
        mem_limit: {type: integer}
        mem_alarm: {type: boolean}
        disk_free: {type: integer}
        disk_free_limit: {type: integer}
        disk_free_alarm: {type: boolean}
    Vhost:
      type: object
      properties:
        name: {type: string, readOnly: true}
        description: {type: string}
        tags: {type: array, items: {type: string}}
        default_queue_type: {type: string, enum: [classic, quorum]}
        tracing: {type: boolean}
        messages: {type: integer, readOnly: true}
        messages_details: {$ref: '#/components/schemas/Details', readOnly: true}
        messages_ready: {type: integer, readOnly: true}
        messages_unacknowledged: {type: integer, readOnly: true}
        message_stats: {$ref: '#/components/schemas/Counts', readOnly: true}
    Limit:
      type: object
      required: [value]
      properties:
        value: {type: integer}
    Limits:
      type: object
      properties:
        vhost: {type: string}
        user: {type: string}
        value: {type: object}
    User:
      type: object
      properties:
        name: {type: string, readOnly: true}
        password: {type: string, writeOnly: true}
        password_hash: {type: string}
        hashing_algorithm: {type: string}
        tags: {type: array, items: {type: string}}
        limits: {type: object, readOnly: true}
    UserNames:
      type: object
      required: [users]
      properties:
        users: {type: array, items: {type: string}}
    Permission:
      type: object
      required: [configure, write, read]
      properties:
        vhost: {type: string, readOnly: true}
        user: {type: string, readOnly: true}
        configure: {type: string}
        write: {type: string}
        read: {type: string}
    TopicPermission:
      type: object
      required: [exchange, write, read]
      properties:
        vhost: {type: string, readOnly: true}
        user: {type: string, readOnly: true}
        exchange: {type: string}
        write: {type: string}
        read: {type: string}
    Policy:
      type: object
      required: [pattern, definition]
      properties:
        vhost: {type: string, readOnly: true}
        name: {type: string, readOnly: true}
        pattern: {type: string}
        apply-to: {type: string, enum: [all, exchanges, queues, classic_queues, quorum_queues]}
        priority: {type: integer}
        definition: {type: object}
    Parameter:
      type: object
      required: [value]
      properties:
        vhost: {type: string, readOnly: true}
        component: {type: string, readOnly: true}
        name: {type: string, readOnly: true}
        value: {description: Any value}
    Exchange:
      type: object
      properties:
        vhost: {type: string, readOnly: true}
        name: {type: string, readOnly: true}
        type: {type: string}
        durable: {type: boolean}
        auto_delete: {type: boolean}
        internal: {type: boolean}
        arguments: {type: object}
        policy: {type: string, readOnly: true}
        message_stats: {$ref: '#/components/schemas/Counts', readOnly: true}
    Queue:
      type: object
      properties:
        vhost: {type: string, readOnly: true}
        name: {type: string, readOnly: true}
        type: {type: string, enum: [classic, quorum]}
        durable: {type: boolean}
        auto_delete: {type: boolean}
        arguments: {type: object}
        exclusive: {type: boolean, readOnly: true}
        paused: {type: boolean, readOnly: true}
        state: {type: string, readOnly: true}
        node: {type: string, readOnly: true}
        policy: {type: string, readOnly: true}
        operator_policy: {type: string, readOnly: true}
        effective_policy_definition: {type: object, readOnly: true}
        messages: {type: integer, readOnly: true}
        messages_details: {$ref: '#/components/schemas/Details', readOnly: true}
        messages_ready: {type: integer, readOnly: true}
        messages_unacknowledged: {type: integer, readOnly: true}
        messages_postponed: {type: integer, readOnly: true}
        consumers: {type: integer, readOnly: true}
        consumer_details: {type: array, items: {$ref: '#/components/schemas/Consumer'}, readOnly: true}
        message_stats: {$ref: '#/components/schemas/Counts', readOnly: true}
    Binding:
      type: object
      properties:
        vhost: {type: string, readOnly: true}
        source: {type: string, readOnly: true}
        destination: {type: string, readOnly: true}
        destination_type: {type: string, readOnly: true}
        routing_key: {type: string}
        arguments: {type: object}
        properties_key: {type: string, readOnly: true}
    Connection:
      type: object
      properties:
        name: {type: string}
        vhost: {type: string}
        user: {type: string}
        node: {type: string}
        protocol: {type: string}
        state: {type: string, enum: [running, flow, blocking, blocked]}
        peer_host: {type: string}
        peer_port: {type: integer}
        ssl: {type: boolean}
        channels: {type: integer}
        connected_at: {type: integer}
        recv_oct: {type: integer}
        send_oct: {type: integer}
        client_properties: {type: object}
    Channel:
      type: object
      properties:
        name: {type: string}
        number: {type: integer}
        vhost: {type: string}
        user: {type: string}
        node: {type: string}
        confirm: {type: boolean}
        transactional: {type: boolean}
        consumer_count: {type: integer}
        prefetch_count: {type: integer}
        messages_unacknowledged: {type: integer}
        messages_unconfirmed: {type: integer}
        connection_details: {type: object}
        consumer_details: {type: array, items: {$ref: '#/components/schemas/Consumer'}}
        message_stats: {$ref: '#/components/schemas/Counts'}
    Consumer:
      type: object
      properties:
        consumer_tag: {type: string}
        queue: {type: object}
        channel_details: {type: object}
        ack_required: {type: boolean}
        exclusive: {type: boolean}
        prefetch_count: {type: integer}
        active: {type: boolean}
        activity_status: {type: string, enum: [up, single_active, waiting]}
        arguments: {type: object}
    Address:
      type: object
      required: [routing_key]
      properties:
        routing_key: {type: string}
        properties: {type: object}
    Publication:
      type: object
      required: [routing_key, payload, payload_encoding]
      properties:
        routing_key: {type: string}
        properties: {type: object}
        payload: {type: string}
        payload_encoding: {type: string, enum: [string, base64]}
    Routed:
      type: object
      properties:
        routed: {type: boolean}
    Explanation:
      type: object
      properties:
        queues: {type: array, items: {type: string}}
        steps: {type: array, items: {type: object}}
    Topology:
      type: object
      properties:
        link_count: {type: integer, description: With those that are left out}
        places:
          type: array
          items:
            type: object
            properties:
              kind: {type: string, enum: [exchange, queue]}
              name: {type: string}
              type: {type: string, description: Absent if it does not exist}
        links:
          type: array
          items:
            type: object
            properties:
              source: {type: string, description: A queue for dead_letter and otherwise an exchange}
              destination: {type: string}
              destination_type: {type: string, enum: [exchange, queue]}
              via: {type: string, enum: [binding, alternate, dead_letter]}
              keys: {type: array, items: {type: string}, description: Up to 10}
              key_count: {type: integer}
    TraceFilter:
      type: object
      properties:
        exchange: {type: string}
        queue: {type: string}
    Traced:
      type: object
      properties:
        started: {type: boolean, description: The trace did not run on every node before this call}
        missed: {type: integer, description: How many more messages matched}
        items:
          type: array
          items:
            allOf:
              - $ref: '#/components/schemas/Message'
              - properties:
                  event: {type: string, enum: [publish, deliver]}
                  timestamp: {type: integer}
                  user: {type: string}
                  connection: {type: string}
                  queues: {type: array, items: {type: string}, description: Up to 10}
                  queue_count: {type: integer}
    Get:
      type: object
      required: [count, ackmode, encoding]
      properties:
        count: {type: integer}
        ackmode: {type: string, enum: [ack_requeue_true, ack_requeue_false, reject_requeue_true, reject_requeue_false]}
        encoding: {type: string, enum: [auto, base64]}
        truncate: {type: integer}
    Message:
      type: object
      properties:
        exchange: {type: string}
        routing_key: {type: string}
        redelivered: {type: boolean}
        properties: {type: object}
        payload: {type: string}
        payload_encoding: {type: string, enum: [string, base64]}
        payload_bytes: {type: integer}
        message_count: {type: integer}
        state: {type: string}
        delivery_count: {type: integer}
    MessagePage:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Message'}}
        next_cursor: {type: [string, 'null']}
    Move:
      type: object
      required: [destination]
      properties:
        destination: {type: string}
        count: {type: integer}
    Redrive:
      type: object
      properties:
        count: {type: integer}
    Moved:
      type: object
      properties:
        moved: {type: integer}
        skipped: {type: integer}
        remaining: {type: integer}
        reasons: {type: array, items: {type: string}}
    Finding:
      type: object
      properties:
        severity: {type: string, enum: [error, warning]}
        kind: {type: string}
        vhost: {type: string}
        object_type: {type: string}
        name: {type: string}
        problem: {type: string}
        advice: {type: string}
    Definitions:
      type: object
      properties:
        vhosts: {type: array, items: {type: object}}
        users: {type: array, items: {type: object}}
        permissions: {type: array, items: {type: object}}
        topic_permissions: {type: array, items: {type: object}}
        policies: {type: array, items: {type: object}}
        parameters: {type: array, items: {type: object}}
        global_parameters: {type: array, items: {type: object}}
        exchanges: {type: array, items: {type: object}}
        queues: {type: array, items: {type: object}}
        bindings: {type: array, items: {type: object}}
    ImportReport:
      type: object
      properties:
        changes: {type: array, items: {type: object}}
        unchanged: {type: integer}
        unsupported: {type: array, items: {type: object}}
        ignored: {type: array, items: {type: object}}
