rosbag2_bagfile_information:
  version: 8
  storage_identifier: mcap
  starting_time:
    nanoseconds_since_epoch: 1799419637076429343
  duration:
    nanoseconds: 1166623844
  message_count: 19
  topics_with_message_count:
    - topic_metadata:
        name: "/pose"
        type: "geometry_msgs/msg/PoseStamped"
        serialization_format: "cdr"
        offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability: 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions: false"
        type_description_hash: "RIHS01_10f3786d7d40fd2b54367835614bff85d4ad3b5dab62bf8bca0cc232d73b4cd8"
      message_count: 12
  compression_format: ""
  compression_mode: ""
  relative_file_paths:
    - "recording_v8_0.mcap"
    - "recording_v8_1.mcap"
  files:
    - path: "recording_v8_0.mcap"
      starting_time:
        nanoseconds_since_epoch: 1799419637076429343
      duration:
        nanoseconds: 666561351
      message_count: 11
    - path: "recording_v8_1.mcap"
      starting_time:
        nanoseconds_since_epoch: 1799419637843040530
      duration:
        nanoseconds: 400012657
      message_count: 8
  custom_data:
    "robot": "demo"
  ros_distro: ""
